"""Measurements of accuracy, speed and memory. Not part of the wheel."""
