"""The executors as processes that a Dask worker supervises. Nothing here imports Dask."""
