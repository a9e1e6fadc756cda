"""What one scheduler of a run leaves for the next."""

import sqlite3

import msgspec

from rendler.model.cluster import Cluster


class Handover:
    """Each value is stored as soon as it is set."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @property
    def cluster(self) -> Cluster | None:
        (text,) = self._db.execute("SELECT cluster FROM handover").fetchone()
        return msgspec.json.decode(text, type=Cluster) if text else None

    @cluster.setter
    def cluster(self, cluster: Cluster | None) -> None:
        self._set("cluster", cluster and msgspec.json.encode(cluster).decode())

    @property
    def framework(self) -> str | None:
        framework: str | None = self._db.execute("SELECT framework FROM handover").fetchone()[0]
        return framework

    @framework.setter
    def framework(self, framework: str | None) -> None:
        self._set("framework", framework)

    @property
    def tasks(self) -> int:
        return int(self._db.execute("SELECT tasks FROM handover").fetchone()[0])

    @tasks.setter
    def tasks(self, number: int) -> None:
        self._set("tasks", number)

    def _set(self, column: str, value: object) -> None:
        with self._db:
            self._db.execute(f"UPDATE handover SET {column} = ?", (value,))
