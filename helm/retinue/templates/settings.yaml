{{- $name := include "retinue.name" . }}
{{- $v := .Values }}
{{- $nats := $v.nats.urls }}
{{- if $v.nats.enabled }}
  {{- $nats = list }}
  {{- range until (int $v.nats.replicas) }}{{ $nats = append $nats (printf "nats://%s-nats-%d.%s-nats:4222" $name . $name) }}{{ end }}
{{- end }}
{{- $endpoint := $v.s3.enabled | ternary (printf "http://%s-s3:9000" $name) $v.s3.endpoint }}
{{- $roles := list }}
{{- range $claimed, $role := $v.oidc.roles }}{{ $roles = append $roles (print $claimed "=" $role) }}{{ end }}
{{- $own := dict
  "PUBLIC_URL" (print "https://" $v.host)
  "TIME_ZONE" $v.timeZone
  "DATA_DIR" "/tmp/retinue"
  "LOG_FORMAT" "json"
  "METRICS_PORT" 9090
  "TRUSTED_PROXIES" (join "," $v.ingress.trustedProxies)
  "DATABASE_URL" ($v.postgresql.enabled | ternary (printf "postgresql://retinue@%s-postgresql/retinue" $name) $v.postgresql.url)
  "NATS_URLS" (join "," $nats)
  "NATS_USER" $v.nats.user
  "NATS_REPLICAS" $v.nats.replicas
  "S3_BUCKET" $v.s3.bucket
  "TRITON_URL" ($v.triton.enabled | ternary (printf "%s-triton:8001" $name) $v.triton.url)
}}
{{- range list "inference" "difficulty" "allocator" "portfolio" }}
  {{- $_ := set $own (print (upper .) "_URL") (printf "http://%s-%s:8000" $name .) }}
{{- end }}
{{- with $v.oidc }}{{ if .issuer }}
  {{- $own = merge $own (dict "OIDC_ISSUER" .issuer "OIDC_CLIENT_ID" .clientId "OIDC_SCOPES" .scopes "OIDC_ROLES_CLAIM" .rolesClaim "OIDC_ROLES" (join "," $roles) "OIDC_AUDIENCE" .audience) }}
{{- end }}{{ end }}
{{- if $v.dicom.senders }}
  {{- $own = merge $own (dict "DICOM_PORT" 11112 "DICOM_TITLE" $v.dicom.title "DICOM_SENDERS" (join "," $v.dicom.senders)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "retinue.metadata" (list . "") | nindent 2 }}
data:
  {{- range $setting, $value := mergeOverwrite $own $v.settings }}
  RETINUE_{{ $setting }}: {{ toString $value | quote }}
  {{- end }}
  AWS_REGION: {{ quote $v.s3.region }}
  {{- with $endpoint }}
  AWS_ENDPOINT: {{ quote . }}
  AWS_ALLOW_HTTP: {{ hasPrefix "http://" . | quote }}
  {{- end }}
  {{- with $v.monitoring.otlpEndpoint }}
  OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
  {{- end }}
  {{- if $v.caBundle }}
  SSL_CERT_FILE: /etc/retinue/ca.crt
  OTEL_EXPORTER_OTLP_CERTIFICATE: /etc/retinue/ca.crt
  {{- end }}
