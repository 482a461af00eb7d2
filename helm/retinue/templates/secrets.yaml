{{- $name := include "retinue.name" . }}
{{- $v := .Values }}
{{- if not $v.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- $given := dict "service-token" (list "" true) "postgresql-password" (list $v.postgresql.password $v.postgresql.enabled) "nats-password" (list $v.nats.password $v.nats.enabled) "s3-access-key" (list $v.s3.accessKey $v.s3.enabled) "s3-secret-key" (list $v.s3.secretKey $v.s3.enabled) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "retinue.metadata" (list . "") | nindent 2 }}
  # The volumes outlast an uninstall, and open only with these.
  annotations: {helm.sh/resource-policy: keep}
data:
  {{- range $key, $source := $given }}
  {{- if not (or (first $source) (last $source)) }}{{ fail (print "A server of your own needs its " $key ": give it in the values, or in existingSecret.") }}{{ end }}
  {{ $key }}: {{ first $source | b64enc | default (get $kept $key) | default (randAlphaNum (eq $key "s3-access-key" | ternary 20 40) | b64enc) | quote }}
  {{- end }}
  {{- with $v.oidc.clientSecret }}
  oidc-client-secret: {{ b64enc . | quote }}
  {{- end }}
{{- end }}
{{- if and $v.ingress.enabled (not $v.ingress.tlsSecret) }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (print $name "-tls") }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  {{- include "retinue.metadata" (list . "tls") | nindent 2 }}
  annotations: {retinue/host: {{ quote $v.host }}}
{{- if eq (dig "metadata" "annotations" "retinue/host" "" $kept) $v.host }}
data: {{- toYaml $kept.data | nindent 2 }}
{{- else }}
{{- $made := genSelfSignedCert $v.host nil (list $v.host) 825 }}
data:
  tls.crt: {{ b64enc $made.Cert }}
  tls.key: {{ b64enc $made.Key }}
{{- end }}
{{- end }}
