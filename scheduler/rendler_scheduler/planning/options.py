"""The options of `rendler run`, `lint` and `qa`, as the command line and rendler.toml give them."""

from dataclasses import dataclass, fields
from pathlib import Path

from rendler.model import plan
from rendler.model.approvals import Approvals
from rendler.model.states import NamedState
from rendler.model.views import ColorScheme, Viewport


@dataclass(frozen=True, repr=False)
class OutboundProxy:
    address: str  # HOST:PORT
    authorization: str | None = None  # the header with its password


@dataclass(frozen=True, repr=False)
class LoginOptions:
    cookies: Path | None = None
    header: tuple[tuple[str, str], ...] = ()
    auth: str | None = None
    login: Path | None = None
    proxy: OutboundProxy | None = None

    def given(self) -> tuple[str, ...]:
        """The options that hold a secret."""
        values = {each.name: getattr(self, each.name) for each in fields(LoginOptions)}
        values["proxy"] = self.proxy and self.proxy.authorization
        return tuple(f"--{name}" for name, value in values.items() if value)


@dataclass(frozen=True, repr=False)
class RunOptions(LoginOptions):
    seeds: tuple[str, ...] = ()
    urls: Path | None = None
    pairs: Path | None = None
    against: str | None = None
    browser: tuple[str, ...] = ()
    viewport: tuple[Viewport, ...] = ()
    color_scheme: tuple[ColorScheme, ...] = ()
    locale: tuple[str, ...] = ()
    max_pages: int | None = None
    depth: int | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    delay: float = 0
    timeout: float = plan.TIMEOUT
    mask: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    per_host: int | None = None
    crawl_delay: float | None = None
    ignore_robots: bool = False
    user_agent: str = plan.USER_AGENT
    max_size: float = plan.MAX_MEGABYTES
    max_redirects: int = plan.MAX_REDIRECTS
    keep: plan.Keep = plan.Keep.ALL
    check: bool = False
    approvals: Approvals | None = None
    wait_for: tuple[str, ...] = ()
    script: str = ""
    block: tuple[str, ...] = ()
    allow_beacons: bool = False
    allow_host: tuple[str, ...] = ()
    insecure: bool = False
    ca: str = ""  # as PEM
    spa: bool = False
    auth_host: tuple[str, ...] = ()
    follow_destructive: bool = False
    allow_login_pages: bool = False
    state: tuple[NamedState, ...] = ()
    explore: bool = False
    max_states: int | None = None
    sitemap: bool = False
    record: bool = False
    changed_only: bool = False
    archives: tuple[Path, ...] = ()  # to replay, in place of a live site
    sample: int | None = None
    workers: int | None = None
    lints: bool = False
    on_cluster: bool = False  # so the browsers need not be on this machine
