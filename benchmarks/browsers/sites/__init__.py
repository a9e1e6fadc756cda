"""Modern sites that are meant to be sound in every browser.

They are built from public packages, which needs npm, Node 20, pip and apt-get. A theme or a
library is in one batch only, so that a batch stays unseen while rules are set on the others.
"""

from benchmarks.browsers.sites.builder import Site, build, cache_folder
from benchmarks.browsers.sites.catalog import SITES

__all__ = ["SITES", "Site", "build", "cache_folder"]
