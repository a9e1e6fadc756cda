"""A WebKitGTK window with the library's own settings, but for its fonts: URL WIDTH HEIGHT."""

import ctypes
import sys

from rendler.browser.drivers.webkit.library import call
from rendler.browser.drivers.webkit.setup import DESKTOP, FONTS
from rendler.browser.scripts import script


def main(url: str, width: str, height: str) -> None:
    call("gtk_init", ctypes.byref(ctypes.c_int()), None)
    for name, value in DESKTOP.items():
        call("g_object_set", call("gtk_settings_get_default"), name, value, None)
    view = call("webkit_web_view_new")
    for name, family in FONTS.items():
        call(f"webkit_settings_set_{name}", call("webkit_web_view_get_settings", view), family)
    manager = call("webkit_web_view_get_user_content_manager", view)
    sheet = call("webkit_user_style_sheet_new", script("webkit/content.css"), 0, 0, None, None)
    call("webkit_user_content_manager_add_style_sheet", manager, sheet)
    window = call("gtk_window_new", 0)
    call("gtk_widget_set_size_request", view, int(width), int(height))
    call("gtk_container_add", window, view)
    call("gtk_widget_show_all", window)
    call("webkit_web_view_load_uri", view, url)
    call("gtk_main")


if __name__ == "__main__":
    main(*sys.argv[1:])
