"""Any browser on a Selenium Grid, or behind a driver of its own, over standard WebDriver."""
