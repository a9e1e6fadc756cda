"""Which shifts and sizes of boxes their surroundings explain."""
