"""Swift's four servers in one process, which prints its port and ends with its standard input."""

import importlib
import logging
import os
import sys
from pathlib import Path

from swift.common import utils, wsgi
from swift.common.http_protocol import SwiftHttpProtocol
from swift.common.ring import RingBuilder

import eventlet.wsgi  # isort: skip - Swift silences what this import prints

STORES = {
    "account": ("swift.account.server", "AccountController"),
    "container": ("swift.container.server", "ContainerController"),
    "object": ("swift.obj.server", "ObjectController"),
}


def serve(listener, app):
    options = {"protocol": SwiftHttpProtocol, "capitalize_response_headers": False}
    eventlet.spawn(eventlet.wsgi.server, listener, app, utils.NullLogger(), **options)


def save_ring(path, port):
    builder = RingBuilder(part_power=2, replicas=1, min_part_hours=0)
    place = {"region": 0, "zone": 0, "ip": "127.0.0.1", "port": port, "device": "disk"}
    builder.add_dev({**place, "weight": 1})
    builder.rebalance()
    builder.get_ring().save(str(path))


def main(folder):
    logging.disable()  # Swift would write to the machine's syslog.
    utils.monkey_patch()
    (folder / "disk").mkdir()
    (folder / "swift.conf").write_text("[swift-hash]\nswift_hash_path_suffix = tests\n")
    utils.set_swift_dir(str(folder))
    utils.disable_fallocate()
    settings = {"swift_dir": str(folder), "devices": str(folder), "mount_check": "false"}
    for kind, (module, name) in STORES.items():
        listener = eventlet.listen(("127.0.0.1", 0))
        save_ring(folder / f"{kind}.ring.gz", listener.getsockname()[1])
        serve(listener, getattr(importlib.import_module(module), name)(settings))
    listener = eventlet.listen(("127.0.0.1", 0))
    serve(listener, wsgi.loadapp(str(Path(__file__).with_name("proxy.conf")), settings, False))
    print(listener.getsockname()[1], flush=True)
    eventlet.hubs.trampoline(sys.stdin, read=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
