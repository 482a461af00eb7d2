apiVersion: v1
kind: Pod
metadata:
  name: {{ include "retinue.name" . }}-doctor
  labels: {{- include "retinue.selector" (list . "tools") | nindent 4 }}
  annotations: {helm.sh/hook: test, helm.sh/hook-delete-policy: before-hook-creation}
spec:
  restartPolicy: Never
  {{- include "retinue.pod" (list . 10001) | nindent 2 }}
  {{- include "retinue.placement" (list . "tools") | trim | nindent 2 }}
  containers:
    - name: doctor
      command: [retinue, doctor]
      {{- include "retinue.light" . | nindent 6 }}
      {{- include "retinue.container" . | nindent 6 }}
  {{- include "retinue.volumes" . | nindent 2 }}
