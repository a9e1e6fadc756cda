"""The scheduler and the reports on runs of any size, with executors that do no work."""
