"""The options of `rendler run`, as the command line and rendler.toml give them."""

from dataclasses import dataclass, fields
from pathlib import Path

from rendler.model.approvals import Approvals
from rendler.model.plan import ColorScheme, Keep
from rendler.model.views import Viewport


@dataclass(frozen=True, repr=False)
class LoginOptions:
    cookies: Path | None
    header: tuple[tuple[str, str], ...]
    auth: str | None
    login: Path | None

    def given(self) -> tuple[str, ...]:
        names = (each.name for each in fields(LoginOptions))
        return tuple(f"--{name}" for name in names if getattr(self, name))


@dataclass(frozen=True, repr=False)
class RunOptions(LoginOptions):
    seeds: tuple[str, ...]
    urls: Path | None
    pairs: Path | None
    against: str | None
    browser: tuple[str, ...]
    viewport: tuple[Viewport, ...]
    color_scheme: ColorScheme | None
    locale: str | None
    max_pages: int | None
    depth: int | None
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    delay: float
    timeout: float
    mask: tuple[str, ...]
    hide: tuple[str, ...]
    ignore: tuple[str, ...]
    per_host: int | None
    crawl_delay: float | None
    ignore_robots: bool
    user_agent: str
    proxy: str | None
    max_size: float
    max_redirects: int
    keep: Keep
    check: bool
    approvals: Approvals | None
    wait_for: tuple[str, ...]
    script: str
    block: tuple[str, ...]
    allow_beacons: bool
    allow_host: tuple[str, ...]
    insecure: bool
    auth_host: tuple[str, ...]
    follow_destructive: bool
    allow_login_pages: bool
    sitemap: bool = False
    record: bool = False
    changed_only: bool = False
    on_cluster: bool = False  # so the browsers need not be on this machine
