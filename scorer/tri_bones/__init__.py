"""Tri-bones: matching triangular tiles for beads."""
