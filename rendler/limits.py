"""The most that one page may hold. The crawler and the browsers both check it."""

MAX_ELEMENTS = 500_000
MAX_LINKS = 100_000  # to different addresses


def too_many(limit: int, things: str) -> str:
    return f"It has more than {limit:,} {things}, the limit for one page (see --exclude)."
