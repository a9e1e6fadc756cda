"""Text files as editors and spreadsheets save them."""

from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    if not data:  # UnicodeDammit would log that it has replaced characters.
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
