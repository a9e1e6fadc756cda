"""Where a run's tasks go, if not to this machine. It is kept in the run folder for `resume`."""

from enum import StrEnum

from msgspec import Struct

FAILOVER_TIMEOUT = 300.0
OFFER_TIMEOUT = 600.0
DASK = "dask://"


class Containerizer(StrEnum):
    MESOS = "mesos"
    DOCKER = "docker"


class Constraint(Struct, frozen=True):
    """An agent's attribute, or its `hostname`, must have one of the values, or none of them."""

    name: str
    values: tuple[str, ...]
    negated: bool = False

    def __str__(self) -> str:
        return f"{self.name}{'!' * self.negated}={','.join(self.values)}"


class Cluster(Struct, frozen=True, kw_only=True):
    """The fields are named as the options. None holds a secret: files are named, not read."""

    master: str
    master_ca: str | None = None
    credential: str | None = None
    role: str = "*"
    user: str = ""  # empty: whoever runs the scheduler
    max_cpus: float | None = None
    constraint: tuple[Constraint, ...] = ()
    executor_command: str | None = None
    executor_image: str | None = None
    containerizer: Containerizer = Containerizer.MESOS
    advertise: str | None = None
    blobs: str | None = None
    failover_timeout: float = FAILOVER_TIMEOUT
    offer_timeout: float = OFFER_TIMEOUT
