from contextlib import closing

import pytest

from tests.firmware_bridge.rigs import colours
from tests.livetable.sensors.bar import Bar


@pytest.fixture
def bar(tmp_path):
    """Free Play on a clear table with a taught colour rig."""
    with closing(Bar(tmp_path)) as bar:
        bar.hold(colours())
        yield bar
