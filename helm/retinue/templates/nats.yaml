{{- with .Values.nats }}{{ if .enabled }}
{{- $own := list $ "nats" }}
{{- $name := print (include "retinue.name" $) "-nats" }}
{{- $login := print .user ":$(PASSWORD)" }}
{{- $routes := list }}
{{- range until (int .replicas) }}{{ $routes = append $routes (printf "nats://%s@%s-%d.%s:6222" $login $name . $name) }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
data:
  # By default it acknowledges an event two minutes before it is sure to be on disk.
  nats.conf: |
    jetstream { sync_interval: always }
    max_payload: 8MB
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ .replicas }}
  # None is ready until most of them have met.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "retinue.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "retinue.selector" $own | nindent 8 }}
    spec:
      {{- include "retinue.pod" (list $ 10001) | nindent 6 }}
      {{- include "retinue.placement" $own | trim | nindent 6 }}
      containers:
        - name: nats
          image: {{ include "retinue.image" $own }}
          command:
            - nats-server
            - --config=/srv/nats.conf
            - --jetstream
            - --store_dir=/mnt
            - --server_name=$(POD)
            - --http_port=8222
            - --user={{ .user }}
            - --pass=$(PASSWORD)
            {{- if gt (int .replicas) 1 }}
            - --cluster_name=retinue
            - --cluster=nats://{{ $login }}@0.0.0.0:6222
            - --routes={{ join "," $routes }}
            - --no_advertise
            {{- end }}
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - name: PASSWORD
              {{ include "retinue.fromSecret" (list $ "nats-password") }}
          ports: [{name: client, containerPort: 4222}, {name: routes, containerPort: 6222}, {name: monitor, containerPort: 8222}]
          startupProbe: {httpGet: {path: /healthz, port: monitor}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {httpGet: {path: "/healthz?js-server-only=true", port: monitor}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {{ toJson .resources }}
          {{- include "retinue.restricted" $ | nindent 10 }}
          volumeMounts: [{name: data, mountPath: /mnt}, {name: configuration, mountPath: /srv}]
      volumes: [{name: configuration, configMap: {name: {{ $name }}}}]
  {{- include "retinue.claim" (list $ .size) | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "retinue.selector" $own | nindent 4 }}
  ports: [{name: client, port: 4222}, {name: routes, port: 6222}]
---
{{ include "retinue.budget" $own }}
{{- end }}{{ end }}
