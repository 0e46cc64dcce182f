"""A real server and a real browser, for any test that asks."""

from contextlib import ExitStack

import pytest


@pytest.fixture(scope="session")
def _compiled_templates(tmp_path_factory):
    """Spares each server but the first a quarter of a second."""
    from flask import Flask
    from jinja2 import FileSystemBytecodeCache

    with pytest.MonkeyPatch.context() as patch:
        cache = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})
        yield


@pytest.fixture
def serve(tmp_path, _compiled_templates):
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
