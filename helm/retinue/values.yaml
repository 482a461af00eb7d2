# The name by which browsers and the PACS reach Retinue. The only value that must be given.
host: ""
# The clinic's days begin and end in it.
timeZone: UTC
# Any other RETINUE_* setting, without its prefix, such as {PURGE_AFTER_DAYS: "14"}.
settings: {}

# A registry that holds every image under its last name, as `make image REGISTRY=...` lists them.
registry: ""
imagePullSecrets: []
images:
  # Retinue's own two take the chart's version unless they name a tag.
  retinue: retinue
  tritonCpu: retinue-triton-cpu
  tritonGpu: nvcr.io/nvidia/tritonserver:24.10-py3
  postgresql: docker.io/library/postgres:15-bookworm
  nats: docker.io/library/nats:2.10-alpine
  minio: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z

# A Secret of your own, as GitOps needs, with the keys service-token, postgresql-password, nats-password, s3-access-key,
# s3-secret-key and, if used, oidc-client-secret. Otherwise they are generated once, and kept through upgrades.
existingSecret: ""
# A ConfigMap whose ca.crt holds every authority to trust: for the provider, S3, NATS and the trace collector.
caBundle: ""
# More for Retinue's own pods, such as a translation or a stage detector that `settings` then names.
extraVolumes: []
extraVolumeMounts: []

ingress:
  enabled: true
  className: ""
  # A kubernetes.io/tls Secret. Otherwise a self-signed certificate is generated once.
  tlsSecret: ""
  # These are ingress-nginx's. Give another controller the same: bodies of 4 GiB, no buffering, and slow requests.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 4096m
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    # A STOW-RS path may hold a study's UID.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
  # Where the controller's pods have their addresses. Narrow it if you know.
  trustedProxies: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, "fc00::/7"]

oidc:
  issuer: ""
  clientId: retinue
  clientSecret: ""
  scopes: openid profile
  rolesClaim: roles
  # The claim's values, such as {EyeResidents: resident}. By default retinue-resident, retinue-attending and so on.
  roles: {}
  # Of a PACS's access tokens.
  audience: ""

dicom:
  # C-STORE is off until someone may send, such as CAMERA1@10.1.2.0/24.
  senders: []
  title: RETINUE
  port: 11112
  serviceType: LoadBalancer
  annotations: {}

# Each runs between its two counts of replicas, by CPU. With autoscaling off it has the first.
autoscaling: true
services:
  gateway:
    replicas: [2, 6]
    resources: {requests: {cpu: 500m, memory: 768Mi}, limits: {memory: 4Gi}}
  inference:
    replicas: [2, 6]
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
  difficulty:
    replicas: [2, 3]
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  allocator:
    replicas: [2, 2]
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  portfolio:
    replicas: [2, 4]
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
nodeSelector: {}
tolerations: []

# Each of the four servers can be the hospital's own: turn it off, and give its address.
triton:
  enabled: true
  # Such as triton.example.org:8001, serving what `retinue triton-repository` writes.
  url: ""
  # gpu, or cpu for a hospital that has none.
  profile: gpu
  replicas: 1
  gpu:
    resources: {requests: {cpu: "1", memory: 4Gi}, limits: {memory: 8Gi, nvidia.com/gpu: 1}}
    nodeSelector: {}
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
    runtimeClassName: ""
  cpu:
    resources: {requests: {cpu: "2", memory: 2Gi}, limits: {memory: 6Gi}}

storageClass: ""
postgresql:
  enabled: true
  # Such as postgresql://retinue@db.example.org/retinue?sslmode=require. Its user must be able to create schemas.
  url: ""
  password: ""
  size: 20Gi
  resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 4Gi}}
nats:
  enabled: true
  urls: []
  user: retinue
  password: ""
  # Of the servers, and of the stream.
  replicas: 3
  size: 5Gi
  resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}
s3:
  enabled: true
  endpoint: ""
  region: us-east-1
  bucket: retinue
  accessKey: ""
  secretKey: ""
  size: 200Gi
  resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 2Gi}}

networkPolicy:
  enabled: true
  # Who may reach the gateway, and who the metrics. By default any namespace.
  ingressFrom: [{namespaceSelector: {}}]
  metricsFrom: [{namespaceSelector: {}}]
  # Beyond the ports of the servers, the provider and the collector that these values name.
  extraEgress: []

monitoring:
  # A PodMonitor and a PrometheusRule, for the Prometheus Operator. Without it, pods carry prometheus.io annotations.
  operator: false
  labels: {}
  # A ConfigMap that Grafana's sidecar picks up.
  dashboard: true
  # Where traces go, by OTLP over HTTP, such as http://collector.observability:4318.
  otlpEndpoint: ""

backup:
  # A PersistentVolumeClaim. With one, each night's backup goes into a folder named for its time.
  claim: ""
  schedule: "0 2 * * *"
  # A folder on that claim to restore from. While it is set, the services are stopped.
  restoreFrom: ""
