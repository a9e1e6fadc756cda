"""What executors need on any cluster: the form of tasks, and the scheduler's endpoint."""
