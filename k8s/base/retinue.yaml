---
apiVersion: v1
kind: ConfigMap
metadata:
  name: retinue
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/version: "0.4.0"
data:
  RETINUE_ALLOCATOR_URL: "http://retinue-allocator:8000"
  RETINUE_DATABASE_URL: "postgresql://retinue@retinue-postgresql/retinue"
  RETINUE_DATA_DIR: "/tmp/retinue"
  RETINUE_DIFFICULTY_URL: "http://retinue-difficulty:8000"
  RETINUE_INFERENCE_URL: "http://retinue-inference:8000"
  RETINUE_LOG_FORMAT: "json"
  RETINUE_METRICS_PORT: "9090"
  RETINUE_NATS_REPLICAS: "3"
  RETINUE_NATS_URLS: "nats://retinue-nats-0.retinue-nats:4222,nats://retinue-nats-1.retinue-nats:4222,nats://retinue-nats-2.retinue-nats:4222"
  RETINUE_NATS_USER: "retinue"
  RETINUE_PORTFOLIO_URL: "http://retinue-portfolio:8000"
  RETINUE_PUBLIC_URL: "https://retinue.example.org"
  RETINUE_S3_BUCKET: "retinue"
  RETINUE_TIME_ZONE: "UTC"
  RETINUE_TRITON_URL: "retinue-triton:8001"
  RETINUE_TRUSTED_PROXIES: "10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7"
  AWS_REGION: "us-east-1"
  AWS_ENDPOINT: "http://retinue-s3:9000"
  AWS_ALLOW_HTTP: "true"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-allocator
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: allocator
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: allocator
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-difficulty
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: difficulty
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-gateway
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: gateway
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-inference
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: inference
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-portfolio
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: portfolio
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-allocator
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: allocator
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: allocator
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-difficulty
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-gateway
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-inference
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-portfolio
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-allocator
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: allocator
    app.kubernetes.io/version: "0.4.0"
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: allocator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: allocator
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: allocator
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, allocator, --wait, "300"]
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
      containers:
        - name: allocator
          command: [retinue, service, allocator, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"256Mi"}}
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
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-difficulty
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
    app.kubernetes.io/version: "0.4.0"
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: difficulty
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: difficulty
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: difficulty
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, difficulty, --wait, "300"]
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
      containers:
        - name: difficulty
          command: [retinue, service, difficulty, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"256Mi"}}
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
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-gateway
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.4.0"
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: gateway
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: gateway
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, gateway, --wait, "300"]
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
      containers:
        - name: gateway
          command: [retinue, service, gateway, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {"limits":{"memory":"4Gi"},"requests":{"cpu":"500m","memory":"768Mi"}}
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
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-inference
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
    app.kubernetes.io/version: "0.4.0"
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: inference
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: inference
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: inference
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, inference, --wait, "300"]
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
      containers:
        - name: inference
          command: [retinue, service, inference, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {"limits":{"memory":"2Gi"},"requests":{"cpu":"250m","memory":"512Mi"}}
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
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retinue-portfolio
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
    app.kubernetes.io/version: "0.4.0"
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: portfolio
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: portfolio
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: portfolio
      terminationGracePeriodSeconds: 60
      initContainers:
        - name: migrate
          command: [retinue, migrate, portfolio, --wait, "300"]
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
      containers:
        - name: portfolio
          command: [retinue, service, portfolio, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"256Mi"}}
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
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: retinue-difficulty
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
    app.kubernetes.io/version: "0.4.0"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retinue-difficulty}
  minReplicas: 2
  maxReplicas: 3
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: retinue-gateway
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.4.0"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retinue-gateway}
  minReplicas: 2
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: retinue-inference
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
    app.kubernetes.io/version: "0.4.0"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retinue-inference}
  minReplicas: 2
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: retinue-portfolio
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
    app.kubernetes.io/version: "0.4.0"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: retinue-portfolio}
  minReplicas: 2
  maxReplicas: 4
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: retinue
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/version: "0.4.0"
  annotations:
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    nginx.ingress.kubernetes.io/proxy-body-size: 4096m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
spec:
  tls: [{hosts: ["retinue.example.org"], secretName: retinue-tls}]
  rules:
    - host: "retinue.example.org"
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: retinue-gateway, port: {name: http}}}}]
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-postgresql
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: postgresql
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: postgresql
  ports: [{name: postgresql, port: 5432, targetPort: postgresql}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: retinue-postgresql
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: postgresql
    app.kubernetes.io/version: "0.4.0"
spec:
  serviceName: retinue-postgresql
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: postgresql
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: postgresql
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: postgresql
      containers:
        - name: postgresql
          image: "docker.io/library/postgres:15-bookworm"
          args: [-c, max_connections=500, -c, shared_buffers=512MB, -c, log_error_verbosity=terse]
          env:
            - {name: POSTGRES_USER, value: retinue}
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: postgresql-password}}
          ports: [{name: postgresql, containerPort: 5432}]
          startupProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, retinue]}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, retinue]}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {exec: {command: [test, -S, /var/run/postgresql/.s.PGSQL.5432]}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {"limits":{"memory":"4Gi"},"requests":{"cpu":"500m","memory":"1Gi"}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: scratch, mountPath: /tmp}
      volumes: [{name: sockets, emptyDir: {}}, {name: scratch, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retinue-nats
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
    app.kubernetes.io/version: "0.4.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: nats
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: retinue-nats
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
    app.kubernetes.io/version: "0.4.0"
data:
  nats.conf: |
    jetstream { sync_interval: always }
    max_payload: 8MB
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-nats
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
    app.kubernetes.io/version: "0.4.0"
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
  ports: [{name: client, port: 4222}, {name: routes, port: 6222}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: retinue-nats
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
    app.kubernetes.io/version: "0.4.0"
spec:
  serviceName: retinue-nats
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: nats
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: nats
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: nats
      containers:
        - name: nats
          image: "docker.io/library/nats:2.10-alpine"
          command:
            - nats-server
            - --config=/srv/nats.conf
            - --jetstream
            - --store_dir=/mnt
            - --server_name=$(POD)
            - --http_port=8222
            - --user=retinue
            - --pass=$(PASSWORD)
            - --cluster_name=retinue
            - --cluster=nats://retinue:$(PASSWORD)@0.0.0.0:6222
            - --routes=nats://retinue:$(PASSWORD)@retinue-nats-0.retinue-nats:6222,nats://retinue:$(PASSWORD)@retinue-nats-1.retinue-nats:6222,nats://retinue:$(PASSWORD)@retinue-nats-2.retinue-nats:6222
            - --no_advertise
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - name: PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: nats-password}}
          ports: [{name: client, containerPort: 4222}, {name: routes, containerPort: 6222}, {name: monitor, containerPort: 8222}]
          startupProbe: {httpGet: {path: /healthz, port: monitor}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: "/healthz?js-server-only=true", port: monitor}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"128Mi"}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /mnt}, {name: configuration, mountPath: /srv}]
      volumes: [{name: configuration, configMap: {name: retinue-nats}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: retinue-s3
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.4.0"
spec:
  selector:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: s3
  ports: [{name: s3, port: 9000, targetPort: s3}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: retinue-s3
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.4.0"
spec:
  serviceName: retinue-s3
  selector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: s3
  template:
    metadata:
      labels:
        app.kubernetes.io/name: retinue
        app.kubernetes.io/instance: retinue
        app.kubernetes.io/component: s3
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: retinue
              app.kubernetes.io/instance: retinue
              app.kubernetes.io/component: s3
      containers:
        - name: minio
          image: "quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z"
          command: [sh, -c, "mkdir -p /mnt/store/retinue && exec minio server /mnt/store --certs-dir /tmp/certs"]
          env:
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - name: MINIO_ROOT_USER
              valueFrom: {secretKeyRef: {name: retinue, key: s3-access-key}}
            - name: MINIO_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {name: retinue, key: s3-secret-key}}
          ports: [{name: s3, containerPort: 9000}]
          startupProbe: {httpGet: {path: /minio/health/cluster, port: s3}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /minio/health/ready, port: s3}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /minio/health/live, port: s3}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {"limits":{"memory":"2Gi"},"requests":{"cpu":"100m","memory":"512Mi"}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /mnt}, {name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 200Gi}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-allocator
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: allocator
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: allocator
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":8000}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-difficulty
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: difficulty
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: difficulty
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":9000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"s3","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":8000}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-gateway
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: gateway
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"allocator","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"difficulty","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"inference","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"portfolio","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":9000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"s3","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8001}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"triton","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":8000}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-inference
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: inference
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: inference
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":9000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"s3","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8001}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"triton","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":8000}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-portfolio
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: portfolio
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: portfolio
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":8000}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-tools
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: tools
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: tools
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"allocator","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"difficulty","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"inference","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"portfolio","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":5432}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"postgresql","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":4222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":9000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"s3","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
    - {"ports":[{"port":8001}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"triton","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-postgresql
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: postgresql
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: postgresql
  policyTypes: [Ingress, Egress]
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["allocator","difficulty","gateway","inference","portfolio","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":5432}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-nats
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: nats
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: nats
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":6222}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"nats","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["allocator","difficulty","gateway","inference","portfolio","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":4222}]}
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["nats"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":6222}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-s3
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: s3
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: s3
  policyTypes: [Ingress, Egress]
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","inference","difficulty","triton","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":9000}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retinue-triton
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: triton
    app.kubernetes.io/version: "0.4.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retinue
      app.kubernetes.io/instance: retinue
      app.kubernetes.io/component: triton
  policyTypes: [Ingress, Egress]
  egress:
    - {"ports":[{"port":9000}],"to":[{"podSelector":{"matchLabels":{"app.kubernetes.io/component":"s3","app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}]}
  ingress:
    - {"from":[{"podSelector":{"matchExpressions":[{"key":"app.kubernetes.io/component","operator":"In","values":["gateway","inference","tools"]}],"matchLabels":{"app.kubernetes.io/instance":"retinue","app.kubernetes.io/name":"retinue"}}}],"ports":[{"port":8001}]}
    - {"from":[{"namespaceSelector":{}}],"ports":[{"port":9090}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: retinue-dashboard
  labels:
    app.kubernetes.io/name: retinue
    app.kubernetes.io/instance: retinue
    app.kubernetes.io/component: dashboard
    app.kubernetes.io/version: "0.4.0"
    grafana_dashboard: "1"
data:
  retinue.json: "{\"panels\":[{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"bool_on_off\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":0,\"y\":0},\"id\":1,\"targets\":[{\"expr\":\"max by (service) (retinue_service_up)\",\"legendFormat\":\"{{service}}\",\"refId\":\"A\"}],\"title\":\"Services up\",\"type\":\"stat\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":12,\"y\":0},\"id\":2,\"targets\":[{\"expr\":\"max by (status) (retinue_cases)\",\"legendFormat\":\"{{status}}\",\"refId\":\"A\"}],\"title\":\"Visits\",\"type\":\"stat\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":0,\"y\":8},\"id\":3,\"targets\":[{\"expr\":\"sum by (outcome) (increase(retinue_photographs_total[1h]))\",\"legendFormat\":\"{{outcome}}\",\"refId\":\"A\"}],\"title\":\"Photographs an hour\",\"type\":\"timeseries\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":12,\"y\":8},\"id\":4,\"targets\":[{\"expr\":\"histogram_quantile(0.95, sum by (le) (rate(retinue_proposal_seconds_bucket[15m])))\",\"legendFormat\":\"p95\",\"refId\":\"A\"}],\"title\":\"Receipt to proposal, p95\",\"type\":\"timeseries\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":0,\"y\":16},\"id\":5,\"targets\":[{\"expr\":\"sum by (status) (rate(retinue_request_seconds_count[5m]))\",\"legendFormat\":\"{{status}}\",\"refId\":\"A\"}],\"title\":\"Requests a second\",\"type\":\"timeseries\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":12,\"y\":16},\"id\":6,\"targets\":[{\"expr\":\"topk(8, histogram_quantile(0.95, sum by (le, route) (rate(retinue_request_seconds_bucket[5m]))))\",\"legendFormat\":\"{{route}}\",\"refId\":\"A\"}],\"title\":\"Slowest routes, p95\",\"type\":\"timeseries\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":0,\"y\":24},\"id\":7,\"targets\":[{\"expr\":\"max by (service, state) (retinue_events)\",\"legendFormat\":\"{{service}} {{state}}\",\"refId\":\"A\"}],\"title\":\"Events not yet handled\",\"type\":\"timeseries\"},{\"datasource\":{\"type\":\"prometheus\",\"uid\":\"${source}\"},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"}},\"gridPos\":{\"h\":8,\"w\":12,\"x\":12,\"y\":24},\"id\":8,\"targets\":[{\"expr\":\"histogram_quantile(0.95, sum by (le, service, subject) (rate(retinue_event_seconds_bucket[5m])))\",\"legendFormat\":\"{{service}} {{subject}}\",\"refId\":\"A\"}],\"title\":\"Handling an event, p95\",\"type\":\"timeseries\"}],\"refresh\":\"1m\",\"schemaVersion\":39,\"templating\":{\"list\":[{\"label\":\"Prometheus\",\"name\":\"source\",\"query\":\"prometheus\",\"type\":\"datasource\"}]},\"time\":{\"from\":\"now-12h\",\"to\":\"now\"},\"title\":\"Retinue\",\"uid\":\"retinue\"}"
