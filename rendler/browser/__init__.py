"""Browsers that stay running between pages, and how a page is captured in them."""
