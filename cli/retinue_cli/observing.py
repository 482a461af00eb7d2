"""A serving process's logs, traces and metrics."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from retinue_core.settings import Settings
from retinue_core.tracing import current_trace


@contextmanager
def observed(name: str, settings: Settings) -> Iterator[None]:
    _log(name, settings)
    with ExitStack() as stack:
        if os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
            from opentelemetry import trace
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor

            provider = TracerProvider(resource=Resource.create({"service.name": name}), shutdown_on_exit=False)
            provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
            trace.set_tracer_provider(provider)
            stack.callback(provider.shutdown)
        yield


def _log(name: str, settings: Settings) -> None:
    handler = logging.StreamHandler()
    if settings.log_format == "json":
        from pythonjsonlogger.json import JsonFormatter

        def add_trace(record: logging.LogRecord) -> bool:
            record.trace_id = (current_trace() or "").partition("-")[2][:32] or None
            return True

        renamed = {"levelname": "level", "name": "logger"}
        handler.setFormatter(
            JsonFormatter(
                "%(levelname)s %(name)s %(message)s",
                rename_fields=renamed,
                static_fields={"service": name},
                timestamp=True,
            )
        )
        handler.addFilter(add_trace)
    logging.basicConfig(
        level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[handler]
    )
    logging.getLogger("retinue_cli").setLevel(logging.INFO)
    logging.captureWarnings(capture=True)
