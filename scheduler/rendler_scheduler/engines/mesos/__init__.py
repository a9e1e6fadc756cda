"""The Mesos engine. Its rules (fleet, placement, shortage) do no I/O; the other files do."""
