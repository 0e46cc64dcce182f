"""The base of every failure that a person can understand and mend."""


class TablesideError(Exception):
    """Its text is one line that names the cause and, where there is one, the cure."""
