import pytest

from tests.livetable.table.setting import Bar


@pytest.fixture
def bar(tmp_path):
    bar = Bar(tmp_path)
    yield bar
    bar.table.close()


@pytest.fixture
def table(bar):
    return bar.table
