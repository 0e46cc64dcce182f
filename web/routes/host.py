"""The host's page: rulings on the open match, the house's settings, and the way to set-up."""

from typing import Any

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from livetable.views import HOST
from web.access.guards import host_only, viewer
from web.inputs import switch
from web.site import site

blueprint = Blueprint("host", __name__, url_prefix="/host")


@blueprint.get("")
@host_only
def page() -> str:
    table = site().table
    titles = {game.name: game.title for game in table.games()}
    return render_template("host/page.html", saved=table.house.saved_rules(), titles=titles, **_message())


@blueprint.get("/events")
@host_only
def events() -> Response:
    return site().streams.respond(lambda: "host", _message)


def _message() -> dict[str, Any]:
    snap = site().table.snapshot(HOST)
    context = {"snap": snap, "match": snap.match}
    return {"parts": {name: render_template(f"host/{name}.html", **context) for name in ("rulings", "house")}}


@blueprint.post("/forfeits")
@host_only
def forfeits() -> ResponseReturnValue:
    site().table.house.set_forfeits(viewer(), switch("on"))
    return {}
