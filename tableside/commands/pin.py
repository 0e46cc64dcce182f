"""`tableside pin`."""

import click

from tableside.settings import load_settings, settings_options


@click.command()
@settings_options
def command(**flags: object) -> None:
    """Give the host a new PIN. A running server takes it at once."""
    from web.access.keys import KeyFile

    pin = KeyFile(load_settings(flags).data).reset_pin()
    click.echo(f"Host's PIN: {pin}")
    click.echo("The old one no longer works. The host's phone, and any wall paired with the PIN, need this one.")
