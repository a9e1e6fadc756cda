"""The CPU time that the scheduler's real sockets and files take, measured on loopback."""

import contextlib
import multiprocessing
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from benchmarks.agents import peers
from benchmarks.agents.sample import Sample
from rendler.mesos import events
from rendler.mesos.wire import Client
from rendler.store.collector import collecting
from rendler.store.writer import RunWriter
from rendler_executors.cluster.protocol import EndpointInfo, pack_task
from rendler_executors.messages import RenderTask
from rendler_scheduler.engines.cluster.endpoint import Endpoint

_CALLS, _HANDSHAKES, _FEW_BYTES = 1000, 100, 16
Peer = Callable[..., Any]  # calls a function of `peers` in their process


@dataclass(frozen=True)
class Transfer:
    """Seconds for a blob. Python's share holds up the scheduler; the rest needs only a core."""

    python: float
    aside_per_byte: float


@dataclass(frozen=True)
class Costs:
    call: float  # to the master, once it is encoded
    event: float  # from the master, before it is decoded
    handshake: float  # TLS, once for each executor
    task: float  # fetched from the endpoint
    result: float
    upload: Transfer
    download: Transfer
    copies: dict[str, Transfer]  # from each kind of storage into the run folder


def measure_costs(sample: Sample, folder: Path, storages: Mapping[str, str]) -> Costs:
    paths = list(sample.blobs.values())
    size = sum(path.stat().st_size for path in sample.blobs.values()) / len(sample.blobs)
    results = [msgspec.json.encode(each) for each in sample.results()] * 5
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        RunWriter.create(folder / "endpoint", sample.plan, []) as run,
        _serving(run) as endpoint,
    ):

        def peer(*arguments: Any) -> Any:
            return pool.submit(*arguments).result()

        call, event = _master_costs(peer(peers.start_master))
        handshake, _ = _timed(_HANDSHAKES, peer, peers.connect, endpoint, _HANDSHAKES)
        task, _ = _timed(_CALLS, peer, peers.fetch_tasks, endpoint, _CALLS)
        result, _ = _timed(len(results), peer, peers.hand_in, endpoint, results)
        put_small, small = _timed(len(paths), peer, peers.upload, endpoint, paths, _FEW_BYTES)
        put_whole, whole = _timed(len(paths), peer, peers.upload, endpoint, paths)
        get_small, _ = _timed(len(paths), peer, peers.download, endpoint, small)
        get_whole, _ = _timed(len(paths), peer, peers.download, endpoint, whole)
        copies = {}
        for kind, parent in storages.items():
            with RunWriter.create(folder / f"from-{kind}", sample.plan, []) as other:
                copies[kind] = _copy_cost(other, parent, peer, endpoint, paths, size)
    # What grows with a blob's size lets other threads run: hashing, encryption, sockets and files.
    upload = Transfer(put_small, max(0, put_whole - put_small) / size)
    download = Transfer(get_small, max(0, get_whole - get_small) / size)
    return Costs(call, event, handshake, task, result, upload, download, copies)


@contextlib.contextmanager
def _serving(run: RunWriter) -> Iterator[EndpointInfo]:
    endpoint = Endpoint(run, "127.0.0.1", None, lambda _: None)
    task = RenderTask("00000-rndr", "https://site.test/", options=run.plan.render)
    endpoint.find_tasks = lambda _: [pack_task(task, endpoint.info)]
    with contextlib.closing(endpoint):
        yield endpoint.info


def _master_costs(url: str) -> tuple[float, float]:
    client = Client({})
    call, _ = _timed(_CALLS, lambda: [client.call(url, {}, "id") for _ in range(_CALLS)])
    stream = client.subscribe(url, "SUBSCRIBE")
    event, _ = _timed(peers.HEARTBEATS, list, stream.events(events.Envelope))
    return call, event


def _copy_cost(
    run: RunWriter,
    parent: str,
    peer: Peer,
    endpoint: EndpointInfo,
    paths: Sequence[Path],
    size: float,
) -> Transfer:
    with collecting(run, parent) as collector:
        assert collector
        endpoint = replace(endpoint, staging_url=run.staging_url)

        def collect(names: Sequence[str]) -> float:
            return _timed(len(names), lambda: (collector.collect(names), collector.wait()))[0]

        collect(peer(peers.upload, endpoint, paths[:8], 1))  # Starting up is not counted.
        small = collect(peer(peers.upload, endpoint, paths, _FEW_BYTES))
        whole = collect(peer(peers.upload, endpoint, paths))
    return Transfer(small, max(0, whole - small) / size)


def _timed(number: int, function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The CPU time of all of this process's threads, for each of a number of things."""
    began = time.process_time()
    value = function(*arguments)
    return (time.process_time() - began) / number, value
