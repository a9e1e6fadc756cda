"""Where two screenshots differ."""
