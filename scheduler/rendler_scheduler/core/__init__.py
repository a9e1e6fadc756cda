"""The scheduler's rules. Events go in and instructions come out; nothing here does I/O."""
