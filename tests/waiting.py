"""Waiting on a condition, with room for a loaded machine."""

import time

PATIENCE_S = 30


def until(condition, timeout_s=PATIENCE_S):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result
