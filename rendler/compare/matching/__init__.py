"""Pairing the elements and texts of two Visual DOMs."""
