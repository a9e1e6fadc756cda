"""The Python manual as production, and as a staging site on which every twentieth page differs."""

import functools
import http.server
import threading
from dataclasses import dataclass

from benchmarks.sites import MANUAL, QuietHandler, Server, serve_manual

_CHANGED_EVERY = 20
_CHANGE = (
    b"<style>div.body h1 { color: #b00 !important; margin-top: 40px !important }</style></head>"
)


@dataclass(frozen=True)
class Release:
    production: str
    staging: str
    paths: list[str]
    changed: frozenset[str]
    is_deployed: threading.Event  # Until it is set, staging serves what production does.

    @classmethod
    def serve(cls, pages: int) -> "Release":
        """The manual's smallest pages, until the process ends."""
        production = serve_manual()
        files = sorted(MANUAL.rglob("*.html"), key=lambda each: (each.stat().st_size, each))
        paths = [each.relative_to(MANUAL).as_posix() for each in files[:pages]]
        changed = frozenset(paths[_CHANGED_EVERY // 2 :: _CHANGED_EVERY])
        (is_deployed := threading.Event()).set()
        server = Server(("127.0.0.1", 0), functools.partial(_Staging, changed, is_deployed))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return cls(
            production, f"http://127.0.0.1:{server.server_port}/", paths, changed, is_deployed
        )


class _Staging(QuietHandler):
    def __init__(
        self, changed: frozenset[str], is_deployed: threading.Event, *rest: object
    ) -> None:
        self._changed = changed if is_deployed.is_set() else frozenset()
        super().__init__(*rest, directory=MANUAL)  # type: ignore[arg-type]

    def do_GET(self) -> None:  # noqa: N802
        if self.path[1:] not in self._changed:
            super().do_GET()
            return
        body = (MANUAL / self.path[1:]).read_bytes().replace(b"</head>", _CHANGE, 1)
        self.send_response(http.HTTPStatus.OK)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
