"""The oldest browsers that Rendler can drive."""

import re

from rendler.model.views import BrowserType

# By MDN's data and WebKitGTK's reference, each is the first to have what its comment names.
OLDEST = {
    BrowserType.CHROMIUM: "121",  # checkVisibility's `visibilityProperty`
    BrowserType.FIREFOX: "140",  # `acceptInsecureCerts` for a user context
    BrowserType.WEBKIT: "2.42",  # webkit_settings_get_all_features
}


def number_in(text: str) -> tuple[int, ...]:
    """Such as (140, 2, 0) for "Mozilla Firefox 140.2.0esr". It is empty if there is none."""
    found = re.search(r"(?<!\S)\d+(\.\d+)*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def why_too_old(type_: BrowserType, version: str) -> str | None:
    if () < number_in(version) < number_in(OLDEST[type_]):
        return f"it is {version}, and Rendler needs {OLDEST[type_]} or later."
    return None
