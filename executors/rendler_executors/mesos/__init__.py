"""The executors as a process that a Mesos agent starts."""
