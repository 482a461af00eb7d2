{{- with .Values.postgresql }}{{ if .enabled }}
{{- $own := list $ "postgresql" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  serviceName: {{ include "retinue.name" $ }}-postgresql
  selector:
    matchLabels: {{- include "retinue.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "retinue.selector" $own | nindent 8 }}
    spec:
      {{- include "retinue.pod" (list $ 999) | nindent 6 }}
      {{- include "retinue.placement" $own | trim | nindent 6 }}
      containers:
        - name: postgresql
          image: {{ include "retinue.image" $own }}
          # Its log would otherwise quote a failing row, which may name a patient.
          args: [-c, max_connections=500, -c, shared_buffers=512MB, -c, log_error_verbosity=terse]
          env:
            - {name: POSTGRES_USER, value: retinue}
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
            - name: POSTGRES_PASSWORD
              {{ include "retinue.fromSecret" (list $ "postgresql-password") }}
          ports: [{name: postgresql, containerPort: 5432}]
          startupProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, retinue]}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
          readinessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, retinue]}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {exec: {command: [test, -S, /var/run/postgresql/.s.PGSQL.5432]}, periodSeconds: 20, timeoutSeconds: 5}
          resources: {{ toJson .resources }}
          {{- include "retinue.restricted" $ | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: scratch, mountPath: /tmp}
      volumes: [{name: sockets, emptyDir: {}}, {name: scratch, emptyDir: {}}]
  {{- include "retinue.claim" (list $ .size) | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "retinue.metadata" $own | nindent 2 }}
spec:
  selector: {{- include "retinue.selector" $own | nindent 4 }}
  ports: [{name: postgresql, port: 5432, targetPort: postgresql}]
{{- end }}{{ end }}
