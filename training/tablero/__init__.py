"""Draws Tablero tables by ray tracing, and trains the network that reads a square."""
