{{- range $service, $wanted := .Values.services }}
{{- $own := list $ $service }}
{{- $scales := and $.Values.autoscaling (not $.Values.backup.restoreFrom) (lt (int (first $wanted.replicas)) (int (last $wanted.replicas))) }}
{{- $dicom := and (eq $service "gateway") $.Values.dicom.senders }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  {{- if not $scales }}
  replicas: {{ empty $.Values.backup.restoreFrom | ternary (first $wanted.replicas) 0 }}
  {{- end }}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels: {{- include "retinue.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "retinue.selector" $own | nindent 8 }}
      annotations:
        checksum/settings: {{ print (include (print $.Template.BasePath "/settings.yaml") $) $.Values.postgresql.password $.Values.nats.password $.Values.s3.secretKey $.Values.oidc.clientSecret | sha256sum }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      {{- include "retinue.pod" (list $ 10001) | nindent 6 }}
      {{- include "retinue.placement" $own | trim | nindent 6 }}
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, {{ $service }}, --wait, "300"]
          {{- include "retinue.light" $ | nindent 10 }}
          {{- include "retinue.container" $ | nindent 10 }}
      containers:
        - name: {{ $service }}
          command: [retinue, service, {{ $service }}, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
            {{- if $dicom }}
            - {name: dicom, containerPort: 11112}
            {{- end }}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          # Until no Service sends it requests any more.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {{ toJson $wanted.resources }}
          {{- include "retinue.container" $ | nindent 10 }}
      {{- include "retinue.volumes" $ | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  selector: {{- include "retinue.selector" $own | nindent 4 }}
  ports: [{name: http, port: 8000, targetPort: http}]
---
{{ include "retinue.budget" $own }}
{{- if $scales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "retinue.name" $ }}-{{ $service }}}
  minReplicas: {{ first $wanted.replicas }}
  maxReplicas: {{ last $wanted.replicas }}
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
{{- end }}
{{- end }}
