"""Build the sites: `python -m benchmarks.browsers.sites [BATCH | NAME]...`, by default all."""

import sys
import time

from benchmarks.browsers.sites import SITES, build

wanted = set(sys.argv[1:])
if unknown := wanted - {word for site in SITES for word in (site.name, str(site.batch))}:
    sys.exit(f"No such site or batch: {', '.join(sorted(unknown))}")
for site in SITES:
    if not wanted or wanted & {site.name, str(site.batch)}:
        start = time.monotonic()
        build(site)
        print(f"{time.monotonic() - start:4.0f} s  {site.root}", flush=True)
