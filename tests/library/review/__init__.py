"""A package, so that its fixtures close their browsers when its tests end."""
