"""Seeded scripts that draw training pictures and train the networks. Not part of the wheel."""
