"""Checks the join code, the PIN and the token, and knows again a browser that has given one."""

import base64
import hmac
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from livetable.store import night_of
from web.access.guesses import Guesses
from web.access.keys import KeyFile, Keys

#: No vowels, so that no word is spelt, and nothing that looks like something else across a room.
CODE_LETTERS = "BCDFGHJKMNPRSTWXZ3479"
CODE_LENGTH = 6
#: If the date changes within this long of someone playing, as when a Pi's clock jumps, nobody is thrown out...
IN_PLAY_S = 30 * 60
#: ...for this long.
GRACE_S = 3 * 60 * 60


@dataclass(frozen=True)
class Visitor:
    #: Tells one browser from another. Empty for one that has never been let in.
    id: str = ""
    joined: bool = False
    host: bool = False
    #: May show the join code.
    paired: bool = False


class Door:
    def __init__(
        self,
        keys: KeyFile,
        token: str | None,
        now: Callable[[], datetime] = datetime.now,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._keys, self._token, self._now, self._clock = keys, token, now, clock
        self._guesses = {secret: Guesses(clock) for secret in ("code", "pin", "token")}
        self._date = self._tonight()
        self._last_play: float | None = None
        self._grace: tuple[str, float] | None = None

    @property
    def cookie_name(self) -> str:
        """Browsers share cookies between ports, so two tables on one computer need two names."""
        return f"tableside-{self._keys.current().derive('cookie name').hex()[:8]}"

    def code(self) -> str:
        keys = self._keys.current()
        digest = keys.derive("code", self._nights(keys)[0])
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])

    def new_night(self) -> None:
        """Change the join code now. Phones join again, and the host gives the PIN again."""
        self._keys.new_night()

    def note_play(self) -> None:
        self._last_play = self._clock()

    def try_code(self, code: str, address: str, *, local: bool) -> bool:
        typed = "".join(code.upper().replace("-", "").split())
        return self._guesses["code"].attempt(address, lambda: _same(typed, self.code()), local=local)

    def try_pin(self, pin: str, address: str, *, local: bool) -> bool:
        typed = "".join(pin.split())
        return self._guesses["pin"].attempt(address, lambda: self._keys.current().pin_is(typed), local=local)

    def try_token(self, token: str, address: str, *, local: bool) -> bool:
        expected = self._token
        return self._guesses["token"].attempt(address, lambda: bool(expected and _same(token, expected)), local=local)

    def cookie_for(self, visitor: Visitor) -> str:
        keys = self._keys.current()
        pin = _pin_tag(keys)
        return _serializer(keys.signing).dumps(
            {
                "id": visitor.id or secrets.token_urlsafe(12),
                "night": self._nights(keys)[0] if visitor.joined else None,
                "host": pin if visitor.host else None,
                "wall": pin if visitor.paired else None,
            }
        )

    def recognise(self, cookie: str | None) -> Visitor:
        keys = self._keys.current()
        held = _opened(keys.signing, cookie or "")
        if held is None:
            return Visitor()
        joined, pin = held["night"] in self._nights(keys), _pin_tag(keys)
        return Visitor(held["id"], joined, host=joined and held["host"] == pin, paired=held["wall"] == pin)

    def _tonight(self) -> str:
        return night_of(self._now())

    def _nights(self, keys: Keys) -> list[str]:
        """Tags of the nights whose phones are let in, tonight's first."""
        date, now = self._tonight(), self._clock()
        if date != self._date:
            in_play = self._last_play is not None and now - self._last_play < IN_PLAY_S
            self._date, self._grace = date, (self._date, now + GRACE_S) if in_play else None
        grace = self._grace
        dates = [date, grace[0]] if grace and now < grace[1] else [date]
        return [_tag(keys.derive("night", each, keys.night_salt)) for each in dates]


def _pin_tag(keys: Keys) -> str:
    return _tag(keys.derive("pin", keys.pin_salt))


def _serializer(signing: str) -> URLSafeSerializer:
    # Not Flask's session, whose time stamp would throw everyone out when the clock is set back.
    return URLSafeSerializer(signing, salt="visitor")


@lru_cache(maxsize=256)  # Every open page shows its cookie again at every change.
def _opened(signing: str, cookie: str) -> Any:
    try:
        return _serializer(signing).loads(cookie)
    except BadData:
        return None


def _tag(digest: bytes) -> str:
    return base64.urlsafe_b64encode(digest[:9]).decode()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))
