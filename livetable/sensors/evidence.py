"""Narrowing down what each hole holds, and joining the sensors' word to the camera's."""

from collections.abc import Mapping
from dataclasses import replace

from livetable.calls import Call, Evidence
from livetable.sensors.holes import ANYTHING, Holes, Maybe, holes_named
from scorer.values.spheres import HOLES, SPHERES, Colour


def narrowed(evidence: Evidence) -> dict[Colour, Maybe]:
    """Each sphere exists once, so one that must be in some hole is in no other. Two that claim it both end empty."""
    left = dict(evidence)
    while True:
        certain = {hole: maybe for hole, maybe in left.items() if len(maybe) == 1 and None not in maybe}
        fewer = {hole: maybe.difference(*(certain[h] for h in certain if h != hole)) for hole, maybe in left.items()}
        if fewer == left:
            return left
        left = fewer


def best_guess(left: Evidence, liked: Mapping[Colour, Colour | None]) -> dict[str, str]:
    """A legal set of holes: what is certain, then what is liked and possible, then vacant, then any free sphere."""
    holes: dict[Colour, Colour] = {}
    for hole in sorted(HOLES, key=lambda hole: (len(left[hole]) != 1, liked.get(hole) not in left[hole])):
        # A guess of the hole's own colour comes last, as it would pay double.
        order = (liked.get(hole), None, *(sphere for sphere in SPHERES[::-1] if sphere != hole), hole)
        possible = left[hole] or frozenset({liked.get(hole)})
        if sphere := next((each for each in order if each in possible and each not in holes.values()), None):
            holes[hole] = sphere
    return {hole.value: holes[hole].value for hole in HOLES if hole in holes}


def camera_evidence(call: Call) -> Evidence | None:
    """None for a call that no sensor can confirm or settle."""
    if call.action is None or call.action.get("do") != "throw":
        return None
    if call.evidence is not None:
        return {hole: call.evidence.get(hole, ANYTHING) for hole in HOLES}
    return {hole: frozenset({sphere}) for hole, sphere in _guessed(call).items()} if call.sure else None


def contradicted(camera: Evidence, sensors: Holes) -> set[Colour]:
    return {hole for hole, maybe in sensors.known.items() if maybe.isdisjoint(camera[hole])}


def fuse(call: Call, sensors: Holes) -> Call:
    camera = camera_evidence(call)
    if camera is None or call.action is None:
        return call
    left = narrowed({hole: camera[hole] & maybe for hole, maybe in sensors.evidence.items()})
    if left == camera:  # The sensors add nothing, so whatever made the camera ask still stands.
        return call
    doubtful = [hole for hole in HOLES if len(left[hole]) != 1]
    if disputed := [hole for hole in HOLES if not left[hole]]:
        question = f"The camera and the sensors disagree about {holes_named(disputed)}. Is this right?"
        return replace(call, question=question, doubtful=tuple(hole.value for hole in doubtful))
    liked = _guessed(call)
    holes = best_guess(left, liked)
    action = {**call.action, "holes": holes, "strays": _strays(call.action.get("strays") or (), liked, holes)}
    asked = f"Is this right? Look at {holes_named(doubtful)}." if doubtful else None
    names = tuple(hole.value for hole in doubtful)
    return replace(call, action=action, question=asked, doubtful=names, evidence=left, source="camera and sensors")


def _guessed(call: Call) -> dict[Colour, Colour | None]:
    holes = (call.action or {}).get("holes") or {}
    return {hole: Colour(holes[hole]) if holes.get(hole) else None for hole in HOLES}


def _strays(strays: tuple[str, ...], liked: Mapping[Colour, Colour | None], holes: Mapping[str, str]) -> list[str]:
    """A sphere that the camera put in a hole lies beside it if the hole is vacant, or swaps with a stray."""
    loose = [sphere.value for hole, sphere in liked.items() if sphere and holes.get(hole) in (None, *strays)]
    return [sphere for sphere in dict.fromkeys((*strays, *loose)) if sphere not in holes.values()]
