"""The geometry of a Tablero board and of the camera that sees it."""
