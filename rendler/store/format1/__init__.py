"""Migrations from format 1, in which a difference was stored as a sentence."""
