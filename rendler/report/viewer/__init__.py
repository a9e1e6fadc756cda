"""The VDOM browser: one HTML page that shows a tree beside its screenshot."""
