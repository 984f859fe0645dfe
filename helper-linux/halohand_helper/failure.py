"""The one way in which a request fails."""

from typing import Literal

Delivery = Literal["none", "maybe", "performed"]


class Failure(Exception):
    """An error code of the protocol, and its cause. The cause never quotes the screen."""

    def __init__(self, code: str, message: str, delivery: Delivery | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.delivery = delivery
