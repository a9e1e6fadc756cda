"""What the engines for clusters share."""
