"""Everything that must outlive the process, in one SQLite file."""

from livetable.store.database import Store, StoreError, night_of

__all__ = ["Store", "StoreError", "night_of"]
