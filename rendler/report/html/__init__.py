"""A run as web pages: the parts that the review and the HTML report share, and that report."""
