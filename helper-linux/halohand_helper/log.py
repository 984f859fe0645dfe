"""The helper's log, on stderr. It never holds text from the screen."""

import logging
import traceback

log = logging.getLogger("halohand")


class _Discreet(logging.Formatter):
    """An exception's message can quote whatever it choked on, so only its kind and its place are written."""

    def format(self, record: logging.LogRecord) -> str:
        # asyncio's messages show the arguments of callbacks and the results of tasks.
        line = "a task or callback failed" if record.name == "asyncio" else record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            line += f": {type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"
        return f"{self.formatTime(record)} {line}"


def start_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
