"""What is asked of a Grid's browser. A driver ignores the options of other makers."""

import os

from rendler.browser.drivers.chromium import BASE_FLAGS
from rendler.browser.drivers.connection import Json
from rendler.browser.drivers.firefox import prefs_for
from rendler.model.plan import RenderOptions
from rendler.model.views import ColorScheme
from rendler.web import urls

_CHROME_FLAGS = (
    "--force-device-scale-factor=1",
    "--disable-features=HttpsUpgrades",
    "--proxy-bypass-list=<-loopback>",
)
_WITH_BIDI = ("chrome", "MicrosoftEdge", "firefox")
_NO_DOWNLOADS = {"download_restrictions": 3}


def capabilities(grid: str, options: RenderOptions, proxy: str | None, requested: Json) -> Json:
    is_light = int(options.color_scheme is ColorScheme.LIGHT)
    flags = [
        *BASE_FLAGS,
        *_CHROME_FLAGS,
        f"--blink-settings=preferredColorScheme={is_light},imageAnimationPolicy=2",
        f"--lang={options.locale}",
        f"--accept-lang={','.join(options.languages)}",
    ]
    prefs = {
        **prefs_for(options),
        "image.animation_mode": "none",
        "general.smoothScroll": False,
        "media.peerconnection.ice.proxy_only": True,
        "network.proxy.allow_hijacking_localhost": True,
        "dom.security.https_first": False,
    }
    if options.user_agent:
        flags.append(f"--user-agent={options.user_agent}")
        prefs["general.useragent.override"] = options.user_agent
    if os.geteuid() == 0 and urls.is_loopback(grid):
        flags.append("--no-sandbox")  # Chromium refuses to start as root without it.
    chrome = {"args": flags, "prefs": _NO_DOWNLOADS}
    setting = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy}
    return {
        "pageLoadStrategy": "eager",
        "unhandledPromptBehavior": "dismiss",
        "acceptInsecureCerts": bool(proxy) or options.route.insecure,  # The proxy checks them.
        **({"proxy": setting} if proxy else {}),
        "goog:chromeOptions": chrome,
        "ms:edgeOptions": chrome,
        "moz:firefoxOptions": {"args": ["-headless"], "prefs": prefs},
        # Other drivers may refuse a session for it.
        **({"webSocketUrl": True} if requested.get("browserName", "chrome") in _WITH_BIDI else {}),
        **requested,
    }
