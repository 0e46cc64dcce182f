"""Tablero de Yinzer: how glasses move, the shapes that win, and the game."""
