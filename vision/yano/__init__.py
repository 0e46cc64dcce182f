"""Reads a Yano field: which sphere lies where, whether a hand is in the way, and how sure that is."""
