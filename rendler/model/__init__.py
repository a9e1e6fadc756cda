"""The nouns of a run: view, page, crawl, capture, comparison, finding, verdict, plan."""
