"""A rig's doings as the events that `tableside sensors` prints."""

from typing import Any

from firmware_bridge.protocol import Colours
from livetable.sensors.holes import Holes
from livetable.sensors.listener import Listener
from livetable.sensors.teaching import Teaching, Wire
from scorer.values.spheres import HOLES


class RigEvents:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._up = False
        self._said: dict[str, Any] | None = None
        self._vacant: dict[Any, Wire] = {}

    @property
    def guessing(self) -> bool:
        """An untaught colour rig is compared with its first readings, so that its wiring can be checked."""
        return bool(self._vacant)

    def step(self, t: float) -> list[dict[str, Any]]:
        listener = self._listener
        listener.step(t)
        if isinstance(listener.state, Colours) and (listener.untaught or self.guessing):
            self._assume_vacant(listener.state)
        events: list[dict[str, Any]] = []
        if listener.up != self._up:
            self._up, self._said = listener.up, None
            events.append({"event": "link", "up": self._up})
        if listener.holes.settled and (event := _holes_event(listener.holes.settled)) != self._said:
            self._said = event
            events.append(event)
        return events

    def _assume_vacant(self, state: Colours) -> None:
        first = {
            hole: Wire(channel, samples={None: counts})
            for channel, (hole, counts) in enumerate(zip(HOLES, state.channels, strict=True))
            if counts and hole not in self._vacant
        }
        if first or self._listener.untaught:
            self._vacant |= first
            self._listener.teach(Teaching(True, self._vacant))


def _holes_event(holes: Holes) -> dict[str, Any]:
    event: dict[str, Any] = {
        "event": "holes",
        "filled": [hole.value for hole in holes.occupied],
        "faulty": [hole.value for hole in holes.faulty],
    }
    named = {hole.value: str(*maybe) for hole, maybe in holes.occupied.items() if len(maybe) == 1}
    return event | {"spheres": named} if named else event
