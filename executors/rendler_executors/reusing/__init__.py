"""Using a capture in place of another, where nothing that the page can show is different."""
