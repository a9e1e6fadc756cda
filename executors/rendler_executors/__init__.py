"""The executors, and the process that hosts them. A task goes in and a result comes out."""
