"""The phones and tablets that --device names."""

from rendler.model.views import Device, Viewport

_SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
_IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) {_SAFARI}"
_IPAD = f"Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) {_SAFARI}"
# Chrome names no model, and always Android 10.
_CHROME = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome"
_ANDROID_PHONE = _CHROME + "/{version}.0.0.0 Mobile Safari/537.36"
_ANDROID_TABLET = _CHROME + "/{version}.0.0.0 Safari/537.36"

# The sizes are those of the screens, upright.
DEVICES = {
    name: Viewport(width, height, Device(name, ratio, agent))
    for name, width, height, ratio, agent in (
        ("iphone-se", 375, 667, 2, _IPHONE),
        ("iphone-14", 390, 844, 3, _IPHONE),
        ("iphone-15", 393, 852, 3, _IPHONE),
        ("iphone-15-pro-max", 430, 932, 3, _IPHONE),
        ("pixel-7", 412, 915, 2.625, _ANDROID_PHONE),
        ("pixel-8", 412, 915, 2.625, _ANDROID_PHONE),
        ("galaxy-s24", 360, 780, 3, _ANDROID_PHONE),
        ("ipad-mini", 768, 1024, 2, _IPAD),
        ("ipad", 820, 1180, 2, _IPAD),
        ("ipad-pro-11", 834, 1194, 2, _IPAD),
        ("galaxy-tab-s9", 640, 1024, 2.5, _ANDROID_TABLET),
    )
}
