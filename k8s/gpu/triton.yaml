---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-triton
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: triton
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: triton
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-triton
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: triton
    app.kubernetes.io/version: "0.4.0"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: triton
  ports: [{name: grpc, port: 8001, targetPort: grpc}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-triton
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: triton
    app.kubernetes.io/version: "0.4.0"
spec:
  replicas: 1
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: triton
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: triton
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      nodeSelector: {}
      tolerations: [{"effect":"NoSchedule","key":"nvidia.com/gpu","operator":"Exists"}]
      initContainers:
        - name: models
          command: [retinue, triton-repository, /mnt, --profile, gpu]
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 2Gi}}
          image: "retinue:0.4.0"
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          envFrom: [{configMapRef: {name: retinue}}]
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: retinue, key: s3-access-key}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: retinue, key: s3-secret-key}}
            - name: RETINUE_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: postgresql-password}}
            - name: RETINUE_NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: nats-password}}
            - name: RETINUE_SERVICE_TOKEN
              valueFrom: {secretKeyRef: {name: retinue, key: service-token}}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: models, mountPath: /mnt}
      containers:
        - name: triton
          image: "nvcr.io/nvidia/tritonserver:24.10-py3"
          command:
            - tritonserver
            - --model-repository=/mnt
            - --model-control-mode=poll
            - --repository-poll-secs=5
            - --metrics-port=9090
          ports: [{name: http, containerPort: 8000}, {name: grpc, containerPort: 8001}, {name: metrics, containerPort: 9090}]
          startupProbe: {httpGet: {path: /v2/health/ready, port: http}, periodSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: /v2/models/fundus/ready, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /v2/health/live, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          resources: {"limits":{"memory":"8Gi","nvidia.com/gpu":1},"requests":{"cpu":"1","memory":"4Gi"}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: models, mountPath: /mnt, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
        - name: promotions
          command: [retinue, triton-repository, /mnt, --profile, gpu, --follow]
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 2Gi}}
          image: "retinue:0.4.0"
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          envFrom: [{configMapRef: {name: retinue}}]
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: retinue, key: s3-access-key}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: retinue, key: s3-secret-key}}
            - name: RETINUE_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: postgresql-password}}
            - name: RETINUE_NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: nats-password}}
            - name: RETINUE_SERVICE_TOKEN
              valueFrom: {secretKeyRef: {name: retinue, key: service-token}}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: models, mountPath: /mnt}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: models, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
