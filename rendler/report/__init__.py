"""Reports, streamed from a run."""
