"""The steps from a URL to a screenshot, a text and a Visual DOM."""
