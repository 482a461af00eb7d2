{{- $labels := merge (include "retinue.selector" (list . "") | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.operator }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: {{ include "retinue.name" . }}, labels: {{ toJson $labels }}}
spec:
  selector:
    matchLabels: {{- include "retinue.selector" (list . "") | nindent 6 }}
  podMetricsEndpoints: [{port: metrics}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: {{ include "retinue.name" . }}, labels: {{ toJson $labels }}}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "retinue.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  retinue.json: {{ .Files.Get "files/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
