"""Capturing a page in a browser that the user's own Playwright or Selenium drives."""
