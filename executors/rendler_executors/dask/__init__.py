"""The executors as processes that a Dask worker keeps. Nothing here imports Dask."""
