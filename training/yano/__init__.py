"""Draws random Yano tables and trains the two networks that read them."""
