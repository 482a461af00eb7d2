{{- if .Values.networkPolicy.enabled }}
{{- $v := .Values }}
{{- $services := keys $v.services | sortAlpha }}
{{- $ours := append $services "tools" }}
{{- /* Each link: who calls, whom, and on which port. */}}
{{- $links := list }}
{{- range without $services "gateway" }}{{ $links = append $links (list (list "gateway" "tools") . 8000) }}{{ end }}
{{- $outside := list }}
{{- $servers := list
  (list $ours "postgresql" 5432 (list $v.postgresql.url) 5432)
  (list $ours "nats" 4222 $v.nats.urls 4222)
  (list (list "gateway" "inference" "difficulty" "triton" "tools") "s3" 9000 (list $v.s3.endpoint) 443)
  (list (list "gateway" "inference" "tools") "triton" 8001 (list $v.triton.url) 8001)
}}
{{- range $server := $servers }}
  {{- if (get $v (index $server 1)).enabled }}{{ $links = append $links (slice $server 0 3) }}
  {{- else }}{{ range index $server 3 }}{{ $outside = append $outside (list (first $server) (include "retinue.port" (list . (last $server)))) }}{{ end }}{{ end }}
{{- end }}
{{- if $v.nats.enabled }}{{ $links = append $links (list (list "nats") "nats" 6222) }}{{ end }}
{{- with $v.oidc.issuer }}{{ $outside = append $outside (list (list "gateway" "tools") (include "retinue.port" (list . 443))) }}{{ end }}
{{- with $v.monitoring.otlpEndpoint }}{{ $outside = append $outside (list $services (include "retinue.port" (list . 443))) }}{{ end }}
# Nothing in or out but names, and what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "retinue.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "retinue.selector" (list . "") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- range $v.networkPolicy.extraEgress }}
    - {{ toJson . }}
    {{- end }}
{{- range $component := concat $ours (list "postgresql" "nats" "s3" "triton") }}
{{- $in := list }}
{{- $out := list }}
{{- $among := dict "app.kubernetes.io/name" "retinue" "app.kubernetes.io/instance" $.Release.Name }}
{{- range $link := $links }}
  {{- $ports := list (dict "port" (last $link)) }}
  {{- if eq (index $link 1) $component }}
    {{- $callers := list (dict "key" "app.kubernetes.io/component" "operator" "In" "values" (first $link)) }}
    {{- $in = append $in (dict "ports" $ports "from" (list (dict "podSelector" (dict "matchLabels" $among "matchExpressions" $callers)))) }}
  {{- end }}
  {{- if has $component (first $link) }}
    {{- $out = append $out (dict "ports" $ports "to" (list (dict "podSelector" (dict "matchLabels" (include "retinue.selector" (list $ (index $link 1)) | fromYaml))))) }}
  {{- end }}
{{- end }}
{{- range $outside }}{{ if has $component (first .) }}{{ $out = append $out (dict "ports" (list (dict "port" (int (last .))))) }}{{ end }}{{ end }}
{{- if has $component (append $services "triton") }}
  {{- $in = append $in (dict "ports" (list (dict "port" 9090)) "from" $v.networkPolicy.metricsFrom) }}
{{- end }}
{{- if eq $component "gateway" }}
  {{- $in = append $in (dict "ports" (list (dict "port" 8000)) "from" $v.networkPolicy.ingressFrom) }}
  {{- range $v.dicom.senders }}
    {{- $network := splitList "@" . | last }}
    {{- $cidr := contains "/" $network | ternary $network (print $network (contains ":" $network | ternary "/128" "/32")) }}
    {{- $in = append $in (dict "ports" (list (dict "port" 11112)) "from" (list (dict "ipBlock" (dict "cidr" $cidr)))) }}
  {{- end }}
{{- end }}
{{- if or $in $out }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "retinue.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "retinue.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- range $direction, $rules := dict "ingress" $in "egress" $out }}{{ with $rules }}
  {{ $direction }}:
    {{- range . }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
