"""What all uses of `rendler vdom` share."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rendler.auth.login import Login
from rendler.common.errors import InputError
from rendler.model.plan import LOCALE, DumpFormat, RenderOptions, Route
from rendler.model.views import ColorScheme, Viewport
from rendler.store.files import replacing
from rendler_scheduler.cli.outputs import check_replaceable


@dataclass(frozen=True)
class Settings:
    browser: tuple[str, ...]  # at most one, as --browser names it
    viewport: Viewport
    render: RenderOptions
    login: Login | None  # for the proxy
    form: DumpFormat
    output: Path | None
    workers: int | None
    per_host: int | None
    ignore_robots: bool

    @classmethod
    def of(cls, options: dict[str, Any], typed: set[str]) -> "Settings":
        """Of the browsers and viewports that rendler.toml names for runs, it takes the first."""
        browsers = [name for each in options["browser"] for name in each.split(",") if name]
        for name, values in (("browser", browsers), ("viewport", options["viewport"])):
            if name in typed and len(values) > 1:
                raise InputError(f"A dump is made in one --{name}.")
        output = options["output"] if "output" in typed else None
        if output and (output.is_dir() or not output.parent.is_dir()):
            raise InputError(f"--output {output} is not a file in a folder that exists.")
        if output and str(output) != "-":
            check_replaceable(output, "viewer" if options["view"] else "dump")
        proxy = options["proxy"]
        authorization = proxy and proxy.authorization
        render = RenderOptions(
            options["timeout"],
            options["delay"],
            hide=options["hide"],
            scripts=not options["no_js"],
            picture=False,
            user_agent=options["user_agent"] if "user_agent" in typed else None,
            route=Route(
                proxy and proxy.address,
                allowed_hosts=options["allow_host"],
                insecure=options["insecure"],
                authorities=options["ca"],
            ),
            color_scheme=options["color_scheme"] or ColorScheme.LIGHT,
            locale=options["locale"] or LOCALE,
        )
        return cls(
            tuple(browsers[:1]),
            next(iter(options["viewport"]), Viewport()),
            render,
            Login(proxy_authorization=authorization) if authorization else None,
            DumpFormat.JSON if options["as_json"] else DumpFormat.TEXT,
            output,
            *(options[name] for name in ("workers", "per_host", "ignore_robots")),
        )

    def render_for(self, named: Iterable[str], reported: Iterable[str] = ()) -> RenderOptions:
        """With the guard that a run on these pages would have."""
        from rendler_scheduler.planning.trust import guarded

        route = replace(self.render.route, proxy_resolves=True)
        return replace(self.render, route=guarded(route, named, reported))

    def emit(self, chunks: Iterable[bytes]) -> None:
        """To --output, or else to standard output."""
        if self.output is None or str(self.output) == "-":
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
        elif self.output.exists() and not self.output.is_file():  # a pipe or a device
            with self.output.open("wb") as stream:
                stream.writelines(chunks)
        else:
            with replacing(self.output.resolve()) as draft, draft.open("wb") as file:
                file.writelines(chunks)
