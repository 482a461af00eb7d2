{{- with .Values.s3 }}{{ if .enabled }}
{{- $own := list $ "s3" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  serviceName: {{ include "retinue.name" $ }}-s3
  selector:
    matchLabels: {{- include "retinue.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "retinue.selector" $own | nindent 8 }}
    spec:
      {{- include "retinue.pod" (list $ 10001) | nindent 6 }}
      {{- include "retinue.placement" $own | trim | nindent 6 }}
      containers:
        - name: minio
          image: {{ include "retinue.image" (list $ "minio") }}
          command: [sh, -c, "mkdir -p /mnt/store/{{ .bucket }} && exec minio server /mnt/store --certs-dir /tmp/certs"]
          env:
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - name: MINIO_ROOT_USER
              {{ include "retinue.fromSecret" (list $ "s3-access-key") }}
            - name: MINIO_ROOT_PASSWORD
              {{ include "retinue.fromSecret" (list $ "s3-secret-key") }}
          ports: [{name: s3, containerPort: 9000}]
          startupProbe: {httpGet: {path: /minio/health/cluster, port: s3}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /minio/health/ready, port: s3}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /minio/health/live, port: s3}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {{ toJson .resources }}
          {{- include "retinue.restricted" $ | nindent 10 }}
          volumeMounts: [{name: data, mountPath: /mnt}, {name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {}}]
  {{- include "retinue.claim" (list $ .size) | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  selector: {{- include "retinue.selector" $own | nindent 4 }}
  ports: [{name: s3, port: 9000, targetPort: s3}]
{{- end }}{{ end }}
