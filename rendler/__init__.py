"""The library: capturing, comparing, storing and reporting. It knows nothing of scheduling."""

__version__ = "0.1.0.dev0"
