"""Making a web view that shares nothing with any other, and lays out as the other browsers do."""

import ctypes
import os
import subprocess
from pathlib import Path
from typing import Any

from rendler.browser.drivers import sandbox, versions
from rendler.browser.drivers.webkit.library import call, number, text, version
from rendler.model.views import BrowserType

WORLD = "rendler"
_CUSTOM_PROXY, _IGNORE_TLS_ERRORS, _ALWAYS_COMPOSITE, _ACCEPT_ALL_COOKIES = 2, 0, 1, 0
_ALL_FRAMES = _AT_START = _USER_LEVEL = _TOP_LEVEL = 0
_BESIDE_SCREEN = 2000
DESKTOP = {
    "gtk-font-name": "Liberation Sans 10",
    "gtk-xft-hinting": 0,
    "gtk-xft-hintstyle": "hintnone",
    "gtk-xft-rgba": "none",
}
FONTS = {
    "default_font_family": "Liberation Serif",
    "serif_font_family": "Liberation Serif",
    "sans_serif_font_family": "Liberation Sans",
    "monospace_font_family": "Liberation Mono",
}
_SETTINGS = {
    "hardware_acceleration_policy": _ALWAYS_COMPOSITE,
    "enable_page_cache": False,
    "enable_site_specific_quirks": False,
    "enable_webrtc": False,
    **FONTS,
    "default_charset": "windows-1252",
}
_UNWANTED_FEATURES = {
    # These would reach a host, or ask for its name, without the proxy.
    "LinkDNSPrefetch",
    "LinkPreconnect",
    "LinkPreconnectEarlyHints",
    # These would leave an image out of the screenshot until it is decoded.
    "AnimatedImageAsyncDecoding",
    "LargeImageAsyncDecoding",
    "UpgradeKnownHostsToHTTPS",
}


def why_unusable() -> str | None:
    """Without bubblewrap, WebKit would crash at each page, or in some containers go on unsafely."""
    if why := versions.why_too_old(BrowserType.WEBKIT, f"WebKitGTK {version()}"):
        return why
    trial = ["/usr/bin/bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not sandbox.why_off() and subprocess.run(trial).returncode:
        return sandbox.advice()
    return None


def new_context(proxy: str, *, trusts_all: bool, languages: list[str]) -> int:
    context = call("webkit_web_context_new_ephemeral")
    if not sandbox.why_off():
        call("webkit_web_context_set_sandbox_enabled", context, True)
        fonts = Path(os.environ["FONTCONFIG_FILE"])
        call("webkit_web_context_add_path_to_sandbox", context, str(fonts), True)
    names = (ctypes.c_char_p * (len(languages) + 1))(*(each.encode() for each in languages), None)
    call("webkit_web_context_set_preferred_languages", context, names)
    data = call("webkit_web_context_get_website_data_manager", context)
    setting = call("webkit_network_proxy_settings_new", proxy, None)
    call("webkit_website_data_manager_set_network_proxy_settings", data, _CUSTOM_PROXY, setting)
    call("webkit_network_proxy_settings_free", setting)
    if trusts_all:
        call("webkit_website_data_manager_set_tls_errors_policy", data, _IGNORE_TLS_ERRORS)
    call("webkit_cookie_manager_set_accept_policy", jar_of(context), _ACCEPT_ALL_COOKIES)
    return context


def jar_of(context: int) -> int:
    return call("webkit_web_context_get_cookie_manager", context)


def new_view(context: int, user_agent: str | None, *, is_dark: bool) -> int:
    for name, choice in {**DESKTOP, "gtk-application-prefer-dark-theme": is_dark}.items():
        call("g_object_set", call("gtk_settings_get_default"), name, choice, None)
    view = call("webkit_web_view_new_with_context", context)
    settings = call("webkit_web_view_get_settings", view)
    for name, value in {**_SETTINGS, "user_agent": user_agent}.items():
        call(f"webkit_settings_set_{name}", settings, value)
    features = call("webkit_settings_get_all_features")
    for at in range(number("webkit_feature_list_get_length", features)):
        feature = call("webkit_feature_list_get", features, at)
        if text("webkit_feature_get_identifier", feature) in _UNWANTED_FEATURES:
            call("webkit_settings_set_feature_enabled", settings, feature, False)
    call("webkit_feature_list_unref", features)
    call("webkit_web_view_set_is_muted", view, True)
    return view


def add_content(view: int, *, scripts: list[str], isolated: str, style: str) -> int:
    """Gives the manager, to which the isolated script can post messages."""
    manager = call("webkit_web_view_get_user_content_manager", view)
    made = [
        *(call("webkit_user_script_new", x, _ALL_FRAMES, _AT_START, None, None) for x in scripts),
        call(
            "webkit_user_script_new_for_world", isolated, _ALL_FRAMES, _AT_START, WORLD, None, None
        ),
    ]
    for script in made:
        call("webkit_user_content_manager_add_script", manager, script)
        call("webkit_user_script_unref", script)
    sheet = call("webkit_user_style_sheet_new", style, _ALL_FRAMES, _USER_LEVEL, None, None)
    call("webkit_user_content_manager_add_style_sheet", manager, sheet)
    call("webkit_user_style_sheet_unref", sheet)
    register = "webkit_user_content_manager_register_script_message_handler_with_reply"
    call(register, manager, WORLD, WORLD)
    return manager


def new_window(view: int, width: int, height: int) -> int:
    # WebKit loads no videos in one of GTK's off-screen windows. This one lies beside the screen,
    # where the pointer hovers over nothing.
    window = call("gtk_window_new", _TOP_LEVEL)
    call("gtk_window_move", window, _BESIDE_SCREEN, 0)
    call("gtk_widget_set_size_request", view, width, height)
    call("gtk_container_add", window, view)
    call("gtk_widget_show_all", window)
    call("gtk_widget_grab_focus", view)
    call("gtk_window_present", window)
    return window


_SAME_SITE = ("None", "Lax", "Strict")  # in the order of SoupSameSitePolicy


def new_cookie(fields: dict[str, Any]) -> int:
    names = (fields[key] for key in ("name", "value", "domain", "path"))
    cookie = call("soup_cookie_new", *names, -1)
    call("soup_cookie_set_secure", cookie, fields["secure"])
    call("soup_cookie_set_http_only", cookie, fields["http_only"])
    call("soup_cookie_set_same_site_policy", cookie, _SAME_SITE.index(fields["same_site"] or "Lax"))
    return cookie


def fields_of(cookie: int) -> dict[str, Any]:
    return {
        **{x: text(f"soup_cookie_get_{x}", cookie) for x in ("name", "value", "domain", "path")},
        **{x: bool(number(f"soup_cookie_get_{x}", cookie)) for x in ("secure", "http_only")},
        "same_site": _SAME_SITE[number("soup_cookie_get_same_site_policy", cookie)],
    }
