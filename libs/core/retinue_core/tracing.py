"""One trace follows a case from its upload to its assignment. Without an exporter, all of this does nothing."""

from contextlib import AbstractContextManager

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

HEADER = "traceparent"

_tracer, _propagator = trace.get_tracer("retinue"), TraceContextTextMapPropagator()


def span(name: str, parent: str | None = None) -> AbstractContextManager[trace.Span]:
    """An error's message is left out: it is for the log, which the hospital keeps closer."""
    context = _propagator.extract({HEADER: parent}) if parent else None
    return _tracer.start_as_current_span(name, context, record_exception=False, set_status_on_exception=False)


def current_trace() -> str | None:
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return carrier.get(HEADER)
