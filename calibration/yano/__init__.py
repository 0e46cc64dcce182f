"""Fits a camera to a home-made Yano field."""
