"""Rendler beside its peers, and beside browsers that do nothing else."""
