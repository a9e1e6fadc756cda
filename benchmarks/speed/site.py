"""A site as production, and as a staging site on which every twentieth page differs."""

import functools
import http.server
import threading
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy.sites import Site
from benchmarks.sites import QuietHandler, Server, serve

_CHANGED_EVERY = 20
_CHANGE = (
    b"<style>h1, h2, h3 { color: #b00 !important; margin-top: 40px !important }</style></head>"
)


@dataclass(frozen=True)
class Release:
    production: str
    staging: str
    paths: list[str]
    changed: frozenset[str]
    is_deployed: threading.Event  # Until it is set, staging serves what production does.

    @classmethod
    def serve(cls, site: Site, pages: int) -> "Release":
        """Its smallest pages, until the process ends."""
        production = serve(site.root)
        smallest = sorted(site.files(), key=lambda each: (each.stat().st_size, each))[:pages]
        paths = [each.relative_to(site.root).as_posix() for each in smallest]
        changed = frozenset(paths[_CHANGED_EVERY // 2 :: _CHANGED_EVERY])
        (is_deployed := threading.Event()).set()
        handler = functools.partial(_Staging, site.root, changed, is_deployed)
        server = Server(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return cls(
            production, f"http://127.0.0.1:{server.server_port}/", paths, changed, is_deployed
        )


class _Staging(QuietHandler):
    def __init__(
        self, root: Path, changed: frozenset[str], is_deployed: threading.Event, *rest: object
    ) -> None:
        self._changed = changed if is_deployed.is_set() else frozenset()
        super().__init__(*rest, directory=root)  # type: ignore[arg-type]

    def do_GET(self) -> None:  # noqa: N802
        if self.path[1:] not in self._changed:
            super().do_GET()
            return
        body = Path(self.directory, self.path[1:]).read_bytes().replace(b"</head>", _CHANGE, 1)
        self.send_response(http.HTTPStatus.OK)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
