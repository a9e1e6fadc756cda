"""Warm browsers, and how a page is captured in them."""
