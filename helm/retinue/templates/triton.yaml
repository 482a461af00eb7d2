{{- with .Values.triton }}{{ if .enabled }}
{{- $own := list $ "triton" }}
{{- $gpu := eq .profile "gpu" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  replicas: {{ .replicas }}
  # There may be no second GPU for a new pod to start on. Photographs wait meanwhile, and nothing else does.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector:
    matchLabels: {{- include "retinue.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "retinue.selector" $own | nindent 8 }}
      annotations:
        checksum/settings: {{ include (print $.Template.BasePath "/settings.yaml") $ | sha256sum }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      {{- include "retinue.pod" (list $ 10001) | nindent 6 }}
      {{- if $gpu }}
      nodeSelector: {{ toJson .gpu.nodeSelector }}
      tolerations: {{ toJson .gpu.tolerations }}
      {{- with .gpu.runtimeClassName }}
      runtimeClassName: {{ . }}
      {{- end }}
      {{- else }}
      {{- include "retinue.placement" $own | trim | nindent 6 }}
      {{- end }}
      initContainers:
        - name: models
          command: [retinue, triton-repository, /mnt, --profile, {{ .profile }}]
          {{- include "retinue.light" $ | nindent 10 }}
          {{- include "retinue.container" $ | nindent 10 }}
            - {name: models, mountPath: /mnt}
      containers:
        - name: triton
          image: {{ include "retinue.image" (list $ ($gpu | ternary "tritonGpu" "tritonCpu")) }}
          command:
            - tritonserver
            - --model-repository=/mnt
            - --model-control-mode=poll
            - --repository-poll-secs=5
            - --metrics-port=9090
            {{- if not $gpu }}
            - --backend-directory=/opt/triton/backends
            {{- end }}
          ports: [{name: http, containerPort: 8000}, {name: grpc, containerPort: 8001}, {name: metrics, containerPort: 9090}]
          startupProbe: {httpGet: {path: /v2/health/ready, port: http}, periodSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: /v2/models/fundus/ready, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /v2/health/live, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          resources: {{ toJson (get . .profile).resources }}
          {{- include "retinue.restricted" $ | nindent 10 }}
          volumeMounts:
            - {name: models, mountPath: /mnt, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
        - name: promotions
          command: [retinue, triton-repository, /mnt, --profile, {{ .profile }}, --follow]
          {{- include "retinue.light" $ | nindent 10 }}
          {{- include "retinue.container" $ | nindent 10 }}
            - {name: models, mountPath: /mnt}
      {{- include "retinue.volumes" $ | nindent 6 }}
        - {name: models, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
---
apiVersion: v1
kind: Service
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  # Headless, so that gRPC spreads its calls over the replicas.
  clusterIP: None
  selector: {{- include "retinue.selector" $own | nindent 4 }}
  ports: [{name: grpc, port: 8001, targetPort: grpc}]
---
{{ include "retinue.budget" $own }}
{{- end }}{{ end }}
