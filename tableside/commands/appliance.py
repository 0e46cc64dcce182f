"""`tableside appliance`."""

import os
import subprocess
import sys
from pathlib import Path

import click

from scorer.values.errors import TablesideError
from tableside import appliance
from tableside.addresses import EVERY_INTERFACE, url_of
from tableside.settings import FILE_NAME, FORMAT, PREFIX, Settings, load_settings, settings_options

_FIRST_SETTINGS = f"""\
# Take the # off a line to use it, then: sudo systemctl restart tableside
format = {FORMAT}
# name = "By the window"
# serial = "auto"
# mqtt = "mqtt://192.168.1.10:1883"
# port = {Settings.port}
# photo_days = {Settings.photo_days}
# photo_megabytes = {Settings.photo_megabytes}
"""


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write the files here, and install nothing.")
@click.option("--install/--no-install", default=None, help="Run install.sh too. [default: on a Raspberry Pi]")
@settings_options
def command(output: Path | None, install: bool | None, **flags: object) -> None:
    """Make a Raspberry Pi start Tableside at power on, and show the wall with sound and no screen blanking.

    Run it as the desktop's user, without sudo.
    """
    from web.access.keys import KeyFile

    # The service will not have this terminal's environment, so only what says where its settings are counts.
    places = {name: flags[name] or os.environ.get(PREFIX + name.upper()) for name in ("data", "settings")}
    settings = load_settings(places, environment={})
    plan = _plan(settings, places["settings"], output)
    # Made now, since the first start would show it only to the service's log.
    pin = KeyFile(settings.data).ensure()
    if not places["settings"] and not (settings.data / FILE_NAME).exists():
        (settings.data / FILE_NAME).write_text(_FIRST_SETTINGS, encoding="utf-8")
    if pin:
        click.echo(f"Host's PIN: {pin}  (note it now; it is shown only once)")
    for path in appliance.write_files(plan):
        click.echo(f"Wrote {path}")
    installer = plan.folder / appliance.INSTALLER
    if not (output is None and appliance.is_raspberry_pi() if install is None else install):
        click.echo(f"Nothing is installed yet. To do that, run {installer}")
    elif subprocess.run(["/bin/sh", installer], check=False).returncode:
        raise TablesideError(f"{installer}: it stopped at the step above; mend that, and run it again")
    else:
        click.echo("Done. Restart the computer, and it will come up at the wall.")


def _plan(settings: Settings, settings_file: object, output: Path | None) -> appliance.Plan:
    if sys.platform != "linux":
        raise TablesideError("an appliance needs Linux with systemd; here, run `tableside serve`")
    import grp
    import pwd

    if os.geteuid() == 0 and os.environ.get("SUDO_USER", "root") != "root":
        raise TablesideError("run this without sudo, as the desktop's user; it asks for what it needs")
    if not settings.port:
        raise TablesideError("the wall needs a fixed port; set `port` to something other than 0")
    data = settings.data.absolute()
    serve = [sys.executable, "-m", "tableside", "serve", "--data", str(data)]
    serve += ["--settings", str(Path(str(settings_file)).expanduser().absolute())] if settings_file else []
    known = {group.gr_name for group in grp.getgrall()}
    return appliance.Plan(
        folder=output.absolute() if output else data / "appliance",
        user=pwd.getpwuid(os.geteuid()).pw_name,
        groups=[group for group in appliance.DEVICE_GROUPS if group in known],
        command=serve,
        url=url_of("localhost" if settings.host in EVERY_INTERFACE else settings.host, settings.port),
        port=settings.port,
    )
