{{- define "retinue.name" -}}
{{- (contains "retinue" .Release.Name | ternary .Release.Name (print .Release.Name "-retinue")) | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{- define "retinue.secret" -}}
{{- .Values.existingSecret | default (include "retinue.name" .) -}}
{{- end -}}

{{/* These take a list: the root, and a component. */}}
{{- define "retinue.selector" -}}
app.kubernetes.io/name: retinue
app.kubernetes.io/instance: {{ (first .).Release.Name }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "retinue.metadata" -}}
name: {{ compact (list (include "retinue.name" (first .)) (last .)) | join "-" }}
labels:
  {{- include "retinue.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end -}}

{{- define "retinue.image" -}}
{{- $root := first . -}}
{{- $image := get $root.Values.images (last .) -}}
{{- if not (contains ":" (base $image)) }}{{ $image = print $image ":" $root.Chart.AppVersion }}{{ end -}}
{{- with $root.Values.registry }}{{ $image = print (trimSuffix "/" .) "/" (base $image) }}{{ end -}}
{{- quote $image -}}
{{- end -}}

{{- define "retinue.fromSecret" -}}
valueFrom: {secretKeyRef: {name: {{ include "retinue.secret" (first .) }}, key: {{ last . }}}}
{{- end -}}

{{/* The root, and the user to run as. */}}
{{- define "retinue.pod" -}}
automountServiceAccountToken: false
# Kubernetes would otherwise set variables such as RETINUE_DICOM_PORT for the Services.
enableServiceLinks: false
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "retinue.placement" -}}
{{- with (first .).Values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with (first .).Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "retinue.selector" . | nindent 8 }}
{{- end -}}

{{- define "retinue.restricted" -}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end -}}

{{/* What every container of Retinue's own image has. It ends with its mounts, so that more can follow. */}}
{{- define "retinue.container" -}}
image: {{ include "retinue.image" (list . "retinue") }}
{{ include "retinue.restricted" . }}
envFrom: [{configMapRef: {name: {{ include "retinue.name" . }}}}]
env:
  {{- range $name, $key := dict "RETINUE_SERVICE_TOKEN" "service-token" "RETINUE_DATABASE_PASSWORD" "postgresql-password" "RETINUE_NATS_PASSWORD" "nats-password" "AWS_ACCESS_KEY_ID" "s3-access-key" "AWS_SECRET_ACCESS_KEY" "s3-secret-key" }}
  - name: {{ $name }}
    {{ include "retinue.fromSecret" (list $ $key) }}
  {{- end }}
  {{- if .Values.oidc.issuer }}
  - name: RETINUE_OIDC_CLIENT_SECRET
    valueFrom: {secretKeyRef: {name: {{ include "retinue.secret" . }}, key: oidc-client-secret, optional: true}}
  {{- end }}
volumeMounts:
  - {name: scratch, mountPath: /tmp}
  {{- if .Values.caBundle }}
  - {name: authorities, mountPath: /etc/retinue, readOnly: true}
  {{- end }}
  {{- range .Values.extraVolumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end -}}

{{- define "retinue.volumes" -}}
volumes:
  - {name: scratch, emptyDir: {}}
  {{- with .Values.caBundle }}
  - {name: authorities, configMap: {name: {{ . }}}}
  {{- end }}
  {{- range .Values.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end -}}

{{- define "retinue.light" -}}
resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 2Gi}}
{{- end -}}

{{/* The root, and a size. */}}
{{- define "retinue.claim" -}}
volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      {{- with (first .).Values.storageClass }}
      storageClassName: {{ . }}
      {{- end }}
      resources: {requests: {storage: {{ last . }}}}
{{- end -}}

{{- define "retinue.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "retinue.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "retinue.selector" . | nindent 6 }}
{{- end -}}

{{/* An address, and the port that it has if it names none. */}}
{{- define "retinue.port" -}}
{{- $host := first . | splitList "://" | last | splitList "/" | first | splitList "@" | last -}}
{{- regexFind ":[0-9]+$" $host | trimPrefix ":" | default (hasPrefix "http://" (first .) | ternary 80 (last .)) -}}
{{- end -}}
