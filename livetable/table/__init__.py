"""The running table: one open match, the people round it, and the plays that the camera is following."""

from livetable.table.table import Table

__all__ = ["Table"]
