"""The command line: a file per command.

A command imports its heavy parts when it runs, so that `--help` and usage errors are quick.
"""
