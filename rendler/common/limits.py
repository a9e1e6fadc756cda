"""The most that one page, or one file that a user names, may hold."""

# The crawler and the browsers both check these.
MAX_ELEMENTS = 500_000
MAX_LINKS = 100_000  # to different addresses

MAX_SETTINGS_BYTES = 10_000_000  # rendler.toml, scripts, credentials and certificates
MAX_COOKIES_BYTES = 50_000_000  # a storage state holds localStorage too
MAX_APPROVALS_BYTES = 50_000_000
MAX_LIST_BYTES = 200_000_000
MAX_PICTURE_BYTES = 500_000_000
