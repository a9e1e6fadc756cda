"""The run folder: one SQLite database and content-addressed blobs."""
