"""The rules. Every module in this folder is loaded."""
