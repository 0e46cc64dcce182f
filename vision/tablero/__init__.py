"""Reading a Tablero board: its glasses, their levels and the dice."""
