"""What the set-up pages say about each board, and about the marks that a person can place on it."""

from dataclasses import dataclass

from scorer.values.spheres import CENTRE, HOLES


@dataclass(frozen=True)
class Mark:
    #: One of the board's `mark_names`.
    name: str
    #: What to tap, to follow the word "Tap".
    where: str
    #: A character or two to draw beside it.
    tag: str
    #: A group's marks are given to the fit all together or not at all. The first group is the one that it needs.
    group: str
    colour: str | None = None


@dataclass(frozen=True)
class Guide:
    #: The thing that the camera must see whole.
    subject: str
    mounting: str
    clearing: str
    #: What a good fit looks like.
    checking: str
    #: What one play is called, and how to make some.
    play: str
    testing: str
    marks: tuple[Mark, ...]


def _hole(colour: str) -> Mark:
    where = f"the {colour} hole" + (", in the middle" if colour == CENTRE else "")
    return Mark(colour, where, colour[0].upper(), "holes", colour)


def _on_circle(number: int) -> Mark:
    where = "the circle’s line, anywhere" if number == 1 else f"the circle’s line, further round ({number} of 6)"
    return Mark(f"circle-{number}", where, str(number), "circle")


GUIDES = {
    "yano": Guide(
        subject="field",
        mounting="Fix it above the table, looking down, with the whole circle in view.",
        clearing="Take every sphere off, and keep hands away.",
        checking="Each ring should sit on the hole of its own colour, and the green line on the circle.",
        play="throw",
        testing="Clear the field and throw all the spheres. Do it three times or more.",
        marks=(*(_hole(hole.value) for hole in HOLES), *(_on_circle(number) for number in range(1, 7))),
    ),
    "tablero": Guide(
        subject="board",
        mounting="Fix it at an end or a side, looking down at 45 to 70 degrees, with room in view for the dice.",
        clearing="Take the glasses and dice off, and keep hands away.",
        checking="The green grid should lie on the board’s lines, with a1 and g1 along one player’s end.",
        play="play",
        testing="Move a glass or two and let go. Then roll the dice. Do it three times or more.",
        marks=(
            Mark("a1", "the near left corner of the 7×7 squares", "a1", "corners"),
            Mark("g1", "the near right corner", "g1", "corners"),
            Mark("g7", "the far right corner", "g7", "corners"),
            Mark("a7", "the far left corner", "a7", "corners"),
        ),
    ),
    "tri-bones": Guide(
        subject="table",
        mounting="Fix it above the table, looking down, with all the room that the tiles will need in view.",
        clearing="Take every tile off, and keep hands away.",
        checking="Tiles are read inside the green line. Adjust it to the table’s edges, to keep bystanders out.",
        play="tile",
        testing="Lay one tile face up, then match others to it, one at a time. Try the table’s far edges too.",
        marks=tuple(
            Mark(name, f"the table’s {name.replace('-', ' ')} corner", str(number), "corners")
            for number, name in enumerate(("top-left", "top-right", "bottom-right", "bottom-left"), 1)
        ),
    ),
}
