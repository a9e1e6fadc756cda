"""Comparing two captures: scores, findings and a verdict."""
