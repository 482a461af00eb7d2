"""What each process counts for Prometheus."""

from prometheus_client import Counter, Histogram

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

REQUESTS = Histogram("retinue_request_seconds", "Until the reply began.", ["route", "status"], buckets=_SECONDS)
HANDLING = Histogram("retinue_event_seconds", "Handling an event.", ["service", "subject", "outcome"], buckets=_SECONDS)
PROPOSALS = Histogram("retinue_proposal_seconds", "From a photograph's receipt to its proposal.", buckets=_SECONDS)
PHOTOGRAPHS = Counter("retinue_photographs", "Files sent to intake.", ["outcome"])
