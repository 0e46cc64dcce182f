"""`tableside dice`"""

import click

from tableside.output import Result, json_option, report_each


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@json_option
def command(photos: tuple[str, ...], as_json: bool) -> None:
    """Read the top faces of the dice in photos, with no calibration."""
    from vision.dice.photo import read_dice
    from vision.pictures import load_picture

    def read(file: str) -> Result:
        reading = read_dice(load_picture(file))
        return {"dice": reading.dice, "sure": reading.sure}

    report_each(photos, read, _describe, as_json=as_json)


def _describe(result: Result) -> str:
    if not result["dice"]:
        return "no dice found"
    return ", ".join(map(str, result["dice"])) + ("" if result["sure"] else " (not sure)")
