# docs/runbook.md says what to do about each.
groups:
  - name: retinue
    rules:
      - alert: RetinueGatewayDown
        expr: absent(retinue_service_up)
        for: 3m
        labels: {severity: critical}
        annotations: {summary: "No gateway answers, or none reaches its database. The PACS cannot send."}
      - alert: RetinueServiceDown
        expr: max by (service) (retinue_service_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.service }} service is out of reach."}
      - alert: RetinueRequestsFailing
        expr: sum(rate(retinue_request_seconds_count{status=~"5.."}[5m])) / sum(rate(retinue_request_seconds_count{route!~"GET /(healthz|readyz)"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of requests fail."}
      - alert: RetinueEventsNotSent
        expr: max by (service) (retinue_events{state="unsent"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.service }} service has had events waiting for 15 minutes. NATS may be down, or its max_payload too small."}
      - alert: RetinueEventsRetrying
        expr: max by (service) (retinue_events{state="retrying"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.service }} service keeps trying events again. Triton or S3 may be down."}
      - alert: RetinueEventsParked
        expr: max by (service) (retinue_events{state="parked"}) > 0
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.service }} service has parked events."}
      - alert: RetinueProposalsSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(retinue_proposal_seconds_bucket[15m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Proposals take over ten seconds."}
      - alert: RetinuePhotographsRefused
        expr: sum(increase(retinue_photographs_total{outcome="refused"}[1h])) > 10
        labels: {severity: warning}
        annotations: {summary: "Over ten files were refused in an hour."}
