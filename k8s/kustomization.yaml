# Set the marked values, create the two Secrets as docs/cluster.md shows, then: kubectl apply -n retinue -k k8s
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [gpu] # Or cpu.
images:
  - {name: retinue, newName: registry.example.org/retinue} # Your registry.
  - {name: retinue-triton-cpu, newName: registry.example.org/retinue-triton-cpu}
patches:
  - target: {kind: ConfigMap, name: ^retinue$}
    patch: |-
      - {op: replace, path: /data/RETINUE_PUBLIC_URL, value: "https://retinue.example.org"} # Your host.
      - {op: replace, path: /data/RETINUE_TIME_ZONE, value: UTC} # Your time zone.
  - target: {kind: Ingress}
    patch: |-
      - {op: replace, path: /spec/rules/0/host, value: retinue.example.org} # Your host, twice.
      - {op: replace, path: /spec/tls/0/hosts/0, value: retinue.example.org}
