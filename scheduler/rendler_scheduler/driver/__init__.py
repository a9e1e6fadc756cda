"""The rim around the core: it brings the events, and carries out the instructions."""
