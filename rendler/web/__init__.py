"""What is known of the web: URLs, a run's scope, trackers, and the words on account links."""
