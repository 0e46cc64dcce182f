"""Each way in which the glasses have stood since the game last agreed with the table."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from livetable.boards.tablero.outcomes import Guess, doubting_pours, likeliest, position_seen
from scorer.values.squares import GLASSES, POUR_LEVEL, Dice, Position, Square
from vision.tablero.reading import SquareSeen
from vision.tablero.tracking.belief import Belief

#: The camera learns of a change this long after it was made.
LAG_S = 0.5
#: A board that has stood this long is spoken of, even if hands never leave it.
LONGEST_SILENCE_S = 6.0
#: Several turns' worth, for play that goes on behind a question.
_MOST_BOARDS = 200
#: The chance that a glass is still full, if it reads as empty and was never seen off its square.
_UNLIFTED_FULL = 0.8
#: A hand that covers a square for the first of these can change its glass unseen. Then the doubt lasts for the second.
_HANDLED_S, _SHADOW_S = 0.6, 1.0
_STATES = {None: SquareSeen(0.0), "empty": SquareSeen(1.0), "full": SquareSeen(1.0, 1.0, POUR_LEVEL)}


@dataclass(eq=False)
class SeenBoard:
    """One way in which the glasses stood, for as long as they did."""

    #: The last that the camera believed of it, and the same with the corrections made.
    uncorrected: Belief
    belief: Belief
    since: float
    #: For how long no hand has been over the board, and the longest that this has lasted.
    plain_s: float = 0.0
    longest_plain_s: float = 0.0
    #: When each square was last uncovered.
    seen_at: dict[Square, float] = field(default_factory=dict)
    #: The glasses that were read clearly at some time.
    clear: set[Square] = field(default_factory=set)
    #: The players have dismissed or undone what was said of it, so it raises no question.
    excused: bool = False
    position: Position = field(init=False)
    _guesses: dict[tuple[Position, Dice, bool], Guess] = field(init=False)

    def __post_init__(self) -> None:
        self.believe(self.belief)

    def believe(self, belief: Belief) -> None:
        self.belief, self.position, self._guesses = belief, position_seen(belief), {}

    def guess(self, before: Position, dice: Dice, *, may_pour: bool = True) -> Guess:
        """What it shows, as the outcome of that roll."""
        if (key := (before, dice, may_pour)) not in self._guesses:
            reading = self.belief if may_pour else doubting_pours(self.belief, before)
            self._guesses[key] = likeliest(reading, before, dice)
        return self._guesses[key]

    @property
    def whole(self) -> bool:
        return len(self.position.squares) >= GLASSES

    @property
    def until(self) -> float:
        return self.belief.clock

    @property
    def lasted_s(self) -> float:
        return self.until - self.since

    def left_alone_for(self, seconds: float) -> bool:
        return self.longest_plain_s >= seconds or self.lasted_s >= LONGEST_SILENCE_S

    def glasses_seen_after(self, clock: float) -> bool:
        return all(self.seen_at.get(square, -1.0) >= clock for square in self.belief.glasses)


class BoardHistory:
    def __init__(self) -> None:
        self.boards: list[SeenBoard] = []
        #: The glasses that have been filled where they stand, since a glass last moved.
        self.poured: frozenset[Square] = frozenset()
        self._last_whole = Position.of((), ())
        #: The glasses that have turned empty in place, and until when that is doubted.
        self._unlifted: dict[Square, float] = {}
        self._uncovered_at: dict[Square, float] = {}
        #: Where the game knows better: what the camera believed there, and what stands instead until that changes.
        self._corrections: dict[Square, tuple[str | None, str | None]] = {}

    @property
    def now(self) -> SeenBoard:
        return self.boards[-1]

    def add(self, belief: Belief) -> None:
        belief = self._doubting_unlifted(belief)
        if self.boards and belief.position == self.now.uncorrected.position:
            board = self.now
            hands_off = _hands_off(belief) and _hands_off(board.belief)
            board.plain_s = board.plain_s + belief.clock - board.until if hands_off else 0.0
            board.longest_plain_s = max(board.longest_plain_s, board.plain_s)
            board.uncorrected = belief
            board.believe(self._corrected(belief))
            self._leave_out_spare()
        else:
            self._review_corrections(belief)
            self.boards = [*self.boards[-_MOST_BOARDS:], SeenBoard(belief, self._corrected(belief), belief.clock)]
            self._note_pours(position_seen(belief))
        self.now.clear |= {square for square in belief.glasses if belief.squares[square].clear}
        self.now.seen_at.update(dict.fromkeys(belief.glasses.keys() - belief.covered, belief.clock))
        self.now.seen_at.update(dict.fromkeys(self._corrections, belief.clock))

    def at(self, clock: float) -> SeenBoard:
        """How the glasses stood at that time."""
        return next((board for board in reversed(self.boards) if board.since <= clock + LAG_S), self.boards[0])

    def between(self, start: float, end: float) -> list[SeenBoard]:
        return self.boards[self.boards.index(self.at(start)) : self.boards.index(self.at(end)) + 1]

    def showing(self, glasses: Collection[Square] | None) -> SeenBoard:
        """The latest board with glasses on just these squares, or else the present one."""
        same = (each for each in reversed(self.boards) if glasses and each.position.squares == set(glasses))
        return next(same, self.now)

    def walked_at(self, squares: frozenset[Square]) -> float:
        """When the glasses were first seen on these squares, if they were."""
        return next((board.since for board in self.boards if board.position.squares == squares), -math.inf)

    def start_at(self, board: SeenBoard) -> None:
        del self.boards[: self.boards.index(board)]

    def agree_with(self, position: Position, clock: float) -> None:
        """The game says that the glasses stood so at about that time. Where the camera never saw it, the game wins."""
        if board := next((each for each in reversed(self.boards) if each.position == position), None):
            self.start_at(board)
            return
        in_place = (each for each in reversed(self.boards) if each.position.squares == position.squares)
        self.start_at(next(in_place, self.at(clock)))
        self.correct(position)

    def correct(self, position: Position) -> None:
        """Take the first board for this position, whatever the camera made of it."""
        believed, told = self.boards[0].uncorrected.position, position.to_json()
        differing = (square for square in {*believed, *told} if believed.get(square) != told.get(square))
        self._corrections = {square: (believed.get(square), told.get(square)) for square in differing}
        for board in self.boards:
            self._review_corrections(board.uncorrected)
            board.believe(self._corrected(board.uncorrected))

    def excuse(self) -> None:
        for board in self.boards:
            board.excused = True

    def drop_corrections(self) -> None:
        self._corrections = {}

    def _doubting_unlifted(self, belief: Belief) -> Belief:
        """A drink takes a glass off its square. One that turns empty in place is left for the rules to settle."""
        was_full = position_seen(self.now.uncorrected).full if self.boards else frozenset()
        empty, clock = position_seen(belief).empty, belief.clock
        for square in (was_full & empty).difference(self._unlifted):
            handled = belief.squares[square].clear and clock - self._uncovered_at.get(square, clock) >= _HANDLED_S
            self._unlifted[square] = clock + _SHADOW_S if handled else math.inf
        self._unlifted = {square: until for square, until in self._unlifted.items() if square in empty}
        self._uncovered_at |= dict.fromkeys(belief.squares.keys() - belief.covered, clock)
        doubted = (square for square, until in self._unlifted.items() if clock < until)
        doubts = {square: replace(belief.squares[square], full=_UNLIFTED_FULL) for square in doubted}
        return replace(belief, squares={**belief.squares, **doubts}) if doubts else belief

    def _note_pours(self, seen: Position) -> None:
        if len(seen.squares) == GLASSES:
            last, self._last_whole = self._last_whole, seen
            self.poured = (self.poured | last.empty) & seen.full if seen.squares == last.squares else frozenset()

    def _review_corrections(self, belief: Belief) -> None:
        states = belief.position
        self._corrections = {
            square: both for square, both in self._corrections.items() if states.get(square) == both[0]
        }
        if len(self._corrected(belief).glasses) > GLASSES == len(states):  # A glass has turned up elsewhere.
            self._corrections = {}

    def _leave_out_spare(self) -> None:
        """An eighth glass that appeared while the seven stood still is no part of the game, until it goes."""
        now, seven = self.now, self.boards[-2:][0].belief.glasses.keys()
        spares = now.belief.glasses.keys() - seven
        if len(seven) == GLASSES == len(now.belief.glasses) - 1 and len(spares) == 1 and now.plain_s >= LAG_S:
            self._corrections |= {spare: (now.uncorrected.position.get(spare), None) for spare in spares}
            now.believe(self._corrected(now.uncorrected))

    def _corrected(self, belief: Belief) -> Belief:
        told = {square: _STATES[state] for square, (_, state) in self._corrections.items()}
        return replace(belief, squares={**belief.squares, **told}) if told else belief


def _hands_off(belief: Belief) -> bool:
    """A hand that only rests on an edge of the board hides nothing that matters."""
    return len(belief.covered) <= 2 and belief.covered.isdisjoint(belief.glasses)
