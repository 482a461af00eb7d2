{{- $name := include "retinue.name" . }}
{{- with .Values.ingress }}{{ if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "retinue.metadata" (list $ "") | nindent 2 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls: [{hosts: [{{ quote $.Values.host }}], secretName: {{ .tlsSecret | default (print $name "-tls") }}}]
  rules:
    - host: {{ quote $.Values.host }}
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: {{ $name }}-gateway, port: {name: http}}}}]
{{- end }}{{ end }}
{{- with .Values.dicom }}{{ if .senders }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "retinue.metadata" (list $ "dicom") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  type: {{ .serviceType }}
  {{- if ne .serviceType "ClusterIP" }}
  # So that the allow-list sees the sender's own address.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "retinue.selector" (list $ "gateway") | nindent 4 }}
  ports: [{name: dicom, port: {{ .port }}, targetPort: dicom}]
{{- end }}{{ end }}
