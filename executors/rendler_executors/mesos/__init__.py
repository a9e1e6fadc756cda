"""The executors as a process that a Mesos agent starts, and the data that Mesos carries to it."""
