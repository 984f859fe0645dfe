"""One server's connection: its requests run side by side, each with a deadline."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable

from .arguments import check_request
from .failure import Delivery, Failure
from .framing import MAX_FRAME_BYTES, BrokenFrame, encode, read_frame
from .log import log
from .parts import Data

# The operations that need control, and that end when it does.
_ACTIONS = ("control", "act", "launch")

_numbers = itertools.count(1)


class Request:
    def __init__(self, client: "Client", message: Data) -> None:
        self.client = client
        self.id: int = message["id"]
        self.op: str = message["op"]
        self.args: Data = message["args"]
        # How much has reached the app, should the request fail now.
        self.delivery: Delivery = "none"
        self.ended: Failure | None = None
        self.task: asyncio.Task[Data]

    def end(self, failure: Failure) -> None:
        # A second cancellation would cut short the first one's release of keys and clipboard.
        if self.ended is None:
            self.ended = failure
            # A request that sees the stop itself, as it checks its gates, raises there.
            if asyncio.current_task() is not self.task:
                self.task.cancel()


Perform = Callable[[Request], Awaitable[Data]]


class Client:
    def __init__(self, writer: asyncio.StreamWriter, pid: int, perform: Perform) -> None:
        self.pid = pid
        self.number = next(_numbers)
        self._writer = writer
        self._perform = perform
        self._requests: dict[int, Request] = {}

    async def serve(self, reader: asyncio.StreamReader) -> None:
        """Returns when the connection has closed, and has ended every request by then."""
        try:
            while (message := await read_frame(reader)) is not None:
                self._receive(message)
                # A client that does not read its replies is not read either.
                await self._writer.drain()
        except (BrokenFrame, ConnectionError) as error:
            log.info("closed the connection of process %d: %s", self.pid, error)
        finally:
            self.close()

    def close(self) -> None:
        self._writer.close()
        for request in self._requests.values():
            request.end(Failure("cancelled", "the connection has closed"))

    async def unwound(self) -> None:
        """Returns once the requests that were ended have let go of what they held."""
        await asyncio.gather(*(request.task for request in self._requests.values()), return_exceptions=True)

    def send(self, message: Data) -> None:
        # Relayed messages would pile up for ever behind a client that is suspended.
        if self._writer.transport.get_write_buffer_size() > 2 * MAX_FRAME_BYTES:
            self._writer.transport.abort()
        if not self._writer.is_closing():
            self._writer.write(encode(message))

    @property
    def actions(self) -> list[Request]:
        return [request for request in self._requests.values() if request.op in _ACTIONS]

    def _receive(self, message: Data) -> None:
        if type(message.get("cancel")) is int:
            if request := self._requests.get(message["cancel"]):
                request.end(Failure("cancelled", "the request was cancelled"))
            return
        if type(message.get("id")) is not int or message["id"] in self._requests:
            raise BrokenFrame("a request has no id of its own")
        try:
            check_request(message)
        except Failure as failure:
            self._fail(message["id"], failure, "none" if message.get("op") in _ACTIONS else None)
        else:
            self._start(Request(self, message), message["timeoutMs"])

    def _start(self, request: Request, timeout_ms: float) -> None:
        async def perform() -> Data:
            return await self._perform(request)

        def done(_: object) -> None:
            deadline.cancel()
            del self._requests[request.id]
            self._answer(request)

        late = Failure("action_timeout", f"no answer within {timeout_ms:.0f} ms")
        deadline = asyncio.get_running_loop().call_later(timeout_ms / 1000, request.end, late)
        self._requests[request.id] = request
        request.task = asyncio.create_task(perform())
        request.task.add_done_callback(done)

    def _answer(self, request: Request) -> None:
        try:
            self.send({"id": request.id, "result": request.task.result()})
            return
        except Failure as error:
            failure = request.ended or error
        except (Exception, asyncio.CancelledError) as error:
            if request.ended is None or isinstance(error, Exception):
                log.exception("%s failed", request.op)
            failure = request.ended or Failure(
                "computer_use_unavailable", f"the helper met an unexpected {type(error).__name__}, which its log shows"
            )
        self._fail(request.id, failure, request.delivery if request.op in _ACTIONS else None)

    def _fail(self, request_id: int, failure: Failure, delivery: Delivery | None) -> None:
        error = {"code": failure.code, "message": failure.message}
        self.send({"id": request_id, "error": error | ({"delivery": delivery} if delivery else {})})
