{{- define "retinue.backupPod" -}}
{{- $root := first . -}}
metadata:
  labels: {{- include "retinue.selector" (list $root "tools") | nindent 4 }}
spec:
  restartPolicy: Never
  {{- include "retinue.pod" (list $root 10001) | nindent 2 }}
  {{- include "retinue.placement" (list $root "tools") | trim | nindent 2 }}
  containers:
    - name: retinue
      command: {{ toJson (last .) }}
      {{- include "retinue.light" $root | nindent 6 }}
      {{- include "retinue.container" $root | nindent 6 }}
        - {name: backups, mountPath: /mnt}
  {{- include "retinue.volumes" $root | nindent 2 }}
    - {name: backups, persistentVolumeClaim: {claimName: {{ $root.Values.backup.claim }}}}
{{- end -}}

{{- with .Values.backup }}
{{- if .restoreFrom }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "retinue.metadata" (list $ "restore") | nindent 2 }}
spec:
  template: {{- include "retinue.backupPod" (list $ (list "retinue" "restore" (print "/mnt/" .restoreFrom))) | nindent 4 }}
{{- else if .claim }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "retinue.metadata" (list $ "backup") | nindent 2 }}
spec:
  schedule: {{ quote .schedule }}
  timeZone: {{ $.Values.timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template: {{- include "retinue.backupPod" (list $ (list "retinue" "backup" "/mnt/%Y-%m-%dT%H%M%S")) | nindent 8 }}
{{- end }}
{{- end }}
