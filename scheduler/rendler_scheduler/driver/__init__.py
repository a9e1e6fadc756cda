"""The I/O around the core: it feeds the core events, and carries out its instructions."""
