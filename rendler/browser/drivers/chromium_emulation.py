"""The DevTools commands with which Chromium passes for another user or device."""

from collections.abc import Iterator

from rendler.browser.drivers.connection import Json
from rendler.model.plan import LOCALE, RenderOptions
from rendler.model.views import ColorScheme, Device, Viewport


def commands(
    options: RenderOptions, device: Device | None, about: Json
) -> Iterator[tuple[str, Json]]:
    """For a new tab. `about` is the answer to Browser.getVersion."""
    if options.color_scheme is not ColorScheme.LIGHT:
        scheme = {"name": "prefers-color-scheme", "value": options.color_scheme}
        yield "Emulation.setEmulatedMedia", {"features": [scheme]}
    if options.user_agent or options.locale != LOCALE or device:
        agent: Json = {"userAgent": options.user_agent or about["userAgent"]}
        agent |= _identity_of(device, about["product"]) if device else {}
        agent["acceptLanguage"] = ",".join(options.languages)
        yield "Emulation.setLocaleOverride", {"locale": options.locale}
        yield "Emulation.setUserAgentOverride", agent
    if device:  # This also makes `pointer` coarse, and `hover` none.
        yield "Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 5}


def metrics(window: Viewport, screen: Viewport, *, obeys_tag: bool) -> Json:
    """For Emulation.setDeviceMetricsOverride."""
    return {
        "width": window.width,
        "height": window.height,
        "screenWidth": screen.width,
        "screenHeight": screen.height,
        "deviceScaleFactor": screen.device.pixel_ratio if screen.device else 1,
        "mobile": obeys_tag,
    }


def _identity_of(device: Device, product: str) -> Json:
    """Without metadata there are no client hints, as in Safari."""
    major = product.partition("/")[2].partition(".")[0]
    identity: Json = {"userAgent": device.user_agent.replace("{version}", major)}
    if "Android" not in device.user_agent:
        return identity | {"platform": "iPhone" if device.is_phone else "iPad"}
    metadata = dict.fromkeys(("platformVersion", "architecture", "model"), "") | {
        "brands": [{"brand": "Chromium", "version": major}],
        "platform": "Android",
        "mobile": device.is_phone,
    }
    return identity | {"platform": "Linux armv81", "userAgentMetadata": metadata}
