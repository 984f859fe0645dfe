"""The compositor's `wl_output` for each monitor."""

from dataclasses import dataclass

from .wire import Display


@dataclass
class Output:
    id: int = 0
    name: str = ""
    transform: int = 0


class Outputs:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._bound: dict[int, Output] = {}
        self._bind_new()

    def named(self, name: str) -> Output | None:
        """One that has just been plugged in is known after the next round trip."""
        self._bind_new()
        present = (output for number, output in self._bound.items() if number in self._display.globals)
        return next((output for output in present if output.name == name), None)

    def _bind_new(self) -> None:
        for number, (interface, _) in self._display.globals.items():
            if interface == "wl_output" and number not in self._bound:
                self._bound[number] = self._bind(number)

    def _bind(self, number: int) -> Output:
        output = Output()

        def placed(*geometry: int) -> None:
            output.transform = geometry[-1]

        def named(name: str) -> None:
            output.name = name

        output.id = self._display.bind("wl_output", 4, {0: ("iiiiissi", placed), 4: ("s", named)}, number)
        return output
