"""The reasons for which a difference is let pass."""
