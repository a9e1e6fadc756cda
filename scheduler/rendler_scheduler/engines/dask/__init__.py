"""The Dask engine. Only `client.py` imports Dask."""
