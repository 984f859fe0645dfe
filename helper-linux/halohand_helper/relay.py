"""Passes messages between clients, unread. It is how the panel and the commands reach every server."""

from .client import Client
from .parts import Data


class Relay:
    def __init__(self, clients: set[Client]) -> None:
        self._clients = clients
        self._senders: set[Client] = set()

    def send(self, sender: Client, message: str, to: int | None) -> None:
        self._senders.add(sender)
        self._tell(sender, {"message": message}, to)

    def leave(self, client: Client) -> None:
        if client in self._senders:
            self._senders.remove(client)
            self._tell(client, {}, None)

    def _tell(self, sender: Client, content: Data, to: int | None) -> None:
        for client in self._clients:
            if client is not sender and to in (None, client.number):
                client.send({"event": "relay", "from": sender.number} | content)
