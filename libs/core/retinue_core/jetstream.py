"""The cluster's bus: one service's outbox goes into NATS JetStream, and its durable consumers come out."""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import anyio
from anyio.from_thread import BlockingPortal
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig, RetentionPolicy, StreamConfig
from nats.js.errors import NotFoundError
from sqlalchemy import func, select

from retinue_core.columns import new_id
from retinue_core.errors import Unavailable
from retinue_core.events import CONSUMERS
from retinue_core.outbox import outbox, stream
from retinue_core.relay import JOB_SECONDS, Relay, Step
from retinue_core.service import Service
from retinue_core.settings import Settings
from retinue_core.tracing import HEADER

log = logging.getLogger(__name__)

STREAM, EVENTS_PREFIX, REFETCH = "RETINUE", "retinue.events.", "retinue.refetch"
# A replica that dies with an event in hand gives it up after this long. A living one keeps saying that it is at work.
ACK_SECONDS = 10
WAIT_SECONDS = 2
HEADER_BYTES = 512

Result = TypeVar("Result")


async def connect(settings: Settings, **options: Any) -> Client:
    async def report(error: Exception) -> None:
        log.warning("NATS: %s", type(error).__name__)

    client = Client()
    options = {"max_reconnect_attempts": -1, "reconnect_time_wait": 1, "ping_interval": 10, **options}
    await client.connect(
        list(settings.nats_urls),
        user=settings.nats_user,
        password=settings.nats_password.get_secret_value() if settings.nats_password else None,
        error_cb=report,
        **options,
    )
    return client


class JetStreamBus(Relay):
    def __init__(self, service: Service, settings: Settings, portal: BlockingPortal) -> None:
        super().__init__([service])
        self._service, self._settings, self._portal = service, settings, portal
        self._client: Client | None = None
        # Of the stream, once it and every consumer are known to exist.
        self._identity: str | None = None
        self._pulls: dict[str, JetStreamContext.PullSubscription] = {}
        self.on_refetch: Callable[[], None] = lambda: None

    @contextmanager
    def running(self) -> Iterator[None]:
        """The service does not wait for NATS: its events keep in the outbox."""
        connecting = self._portal.start_task_soon(self._connect)
        try:
            with super().running():
                yield
        finally:
            connecting.cancel()
            if self._client:
                with suppress(Unavailable):
                    self._call(self._client.close)

    def tell_pages(self) -> None:
        """Best effort, from any thread: a page that misses it refetches when it reconnects."""
        if self._client and self._client.is_connected:
            self._portal.start_task_soon(self._client.publish, REFETCH)

    def _steps(self) -> list[Step]:
        followed = (subject for subject, names in CONSUMERS.items() if self._service.name in names)
        return [*super()._steps(), self._watch_stream, *(partial(self._consume, subject) for subject in followed)]

    async def _connect(self) -> None:
        async def refetch(_: Msg | None = None) -> None:
            self.on_refetch()

        client = await connect(self._settings, name=self._service.name, reconnected_cb=refetch)
        if self._service.name == "gateway":
            await client.subscribe(REFETCH, cb=refetch)
        self._client = client

    @property
    def _jetstream(self) -> JetStreamContext:
        if not (self._client and self._client.is_connected):
            raise Unavailable("NATS is out of reach.")
        return self._client.jetstream(timeout=WAIT_SECONDS)

    def _call(self, function: Callable[..., Awaitable[Result]], *arguments: Any, **options: Any) -> Result:
        try:
            return self._portal.call(partial(function, *arguments, **options))
        except (NatsError, OSError) as error:
            raise Unavailable(f"NATS did not answer: {error!r}") from error

    def _watch_stream(self) -> None:
        """A stream that is not the one that we sent to has lost whatever was in flight, so all is sent again."""
        identity = self._call(self._prepare_stream)
        if identity != self._identity:
            with self._service.database.writing() as session:
                if (earlier := session.scalar(select(stream))) != identity:
                    session.execute(stream.delete())
                    session.execute(stream.insert().values(identity=identity))
                    if earlier:
                        log.warning("The stream is new. Sending every event again.")
                        session.execute(outbox.update().values(sent=False))
            self._identity = identity
        self._stopping.wait(JOB_SECONDS)

    async def _prepare_stream(self) -> str:
        jetstream = self._jetstream
        try:
            found = await jetstream.stream_info(STREAM)
        except NotFoundError:
            wanted = StreamConfig(
                name=STREAM,
                description=new_id(),
                subjects=[f"{EVENTS_PREFIX}>"],
                # An event leaves the stream once all have handled it, so no embedding outlasts an erasure there.
                retention=RetentionPolicy.INTEREST,
                num_replicas=self._settings.nats_replicas,
                duplicate_window=30,
            )
            found = await jetstream.add_stream(wanted)
        pairs = [(name, subject) for subject, names in CONSUMERS.items() for name in names]
        if found.config.description != self._identity or found.state.consumer_count < len(pairs):
            # Every service's, before anything is sent: JetStream drops an event that nobody is yet waiting for.
            for name, subject in pairs:
                durable, wanted_subject = _durable(name, subject), EVENTS_PREFIX + subject
                config = ConsumerConfig(durable_name=durable, filter_subject=wanted_subject, ack_wait=ACK_SECONDS)
                await jetstream.add_consumer(STREAM, config)
        return str(found.config.description)

    def _relay(self, publisher: Service, subject: str) -> int:
        identity = self._identity
        if not (identity and self._client):
            return 0
        # What a model made of a huge visit may not fit. It waits in the outbox, and holds up no patient after it.
        fits = func.length(outbox.c.payload) <= self._client.max_payload - HEADER_BYTES
        rows = self._unsent(publisher, subject, fits)
        for row in rows:
            # Two replicas may relay one row.
            headers = {
                "Nats-Msg-Id": hashlib.sha256(f"{identity} {subject} {row.id} ".encode() + row.payload).hexdigest()
            }
            headers |= {HEADER: row.trace} if row.trace else {}
            self._call(self._jetstream.publish, EVENTS_PREFIX + subject, row.payload, headers=headers)
        if rows:
            with publisher.database.writing() as session:
                if session.scalar(select(stream)) == identity:
                    session.execute(outbox.update().where(outbox.c.id.in_([row.id for row in rows])).values(sent=True))
        return len(rows)

    def _consume(self, subject: str) -> None:
        if self._identity is None:
            self._stopping.wait(0.2)
            return
        for message in self._call(self._fetch, subject):
            at_work = self._portal.start_task_soon(_keep_in_hand, message)
            try:
                self._service.receive(subject, message.data, (message.headers or {}).get(HEADER))
            finally:
                at_work.cancel()
            self.tell_pages()  # The gateway may have told them before this service had anything to fetch.
            self._call(message.ack)

    async def _fetch(self, subject: str) -> list[Msg]:
        """One at a time, so that a slow replica holds nothing that a quick one could take."""
        jetstream = self._jetstream
        if subject not in self._pulls:
            self._pulls[subject] = await jetstream.pull_subscribe_bind(_durable(self._service.name, subject), STREAM)
        with suppress(TimeoutError):
            return await self._pulls[subject].fetch(1, timeout=WAIT_SECONDS)
        return []


async def _keep_in_hand(message: Msg) -> None:
    while True:
        await anyio.sleep(ACK_SECONDS / 3)
        with suppress(NatsError):
            await message.in_progress()


def _durable(service: str, subject: str) -> str:
    return f"{service}-{subject.replace('.', '-')}"
