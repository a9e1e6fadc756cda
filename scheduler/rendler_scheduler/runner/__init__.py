"""Starting a run and taking it to its reports, from any thread and without printing."""
