"""Draws dice on all sorts of surfaces, and trains the networks that find and read them."""
