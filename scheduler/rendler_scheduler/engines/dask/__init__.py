"""The Dask engine. Only `link.py` imports Dask."""
