"""A real server and a real browser, for any test that asks."""

from contextlib import ExitStack

import pytest


@pytest.fixture
def serve(tmp_path):
    """Starts a server with these settings. Each has a data folder of its own unless given one."""
    from tests.web.live_server import LiveServer

    with ExitStack() as stack:
        made = []

        def start(**settings):
            settings.setdefault("data", tmp_path / f"data-{len(made)}")
            made.append(LiveServer(**settings))
            stack.callback(made[-1].stop)
            return made[-1]

        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture(scope="session")
def chromium():
    from tests.web.screens import launch

    with launch() as browser:
        yield browser


@pytest.fixture
def screens(chromium, serve):
    """Takes `serve` so that the pages close before their servers stop."""
    from tests.web.screens import Screens

    opened = Screens(chromium)
    yield opened
    complaints = opened.complaints()
    opened.close()
    assert not complaints
