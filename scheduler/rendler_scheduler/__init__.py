"""The scheduler: the core that decides, the engines that run, and the command line."""
