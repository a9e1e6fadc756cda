"""Why a Selenium Grid gives no session, and what to do about it."""

from collections.abc import Mapping, Sequence


def is_missing(requested: Mapping[str, str], offered: Sequence[str]) -> bool:
    """Whether the Grid lists browsers, and not the one that is asked for."""
    name = requested.get("browserName", "").lower()
    return bool(name and offered) and name not in map(str.lower, offered)


def explain(error: Exception, requested: Mapping[str, str], offered: Sequence[str]) -> str | None:
    """None if it is the browser's driver that has refused, and not the Grid."""
    wanted, text = " ".join(requested.values()) or "a browser", str(error).lower()
    has_waited = isinstance(error, TimeoutError) or "session request timed out" in text
    if "no nodes support" in text or (has_waited and is_missing(requested, offered)):
        return (
            f"no node has {wanted}. Ask for one that it has: {', '.join(offered) or 'none'}. "
            "Its /status lists their versions and platforms."
        )
    if has_waited:
        return (
            f"no node had {wanted} free in time. If its /status lists that browser, "
            "use fewer --workers or add a node."
        )
    return None
