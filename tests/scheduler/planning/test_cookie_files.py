import json

import pytest

from rendler.auth.login import Cookie
from rendler.common.errors import InputError
from rendler_scheduler.planning.cookie_files import read_cookies

NETSCAPE = """# Netscape HTTP Cookie File

#HttpOnly_.a.test\tTRUE\t/\tTRUE\t0\tsession\ts3 cret
b.test\tFALSE\t/app\tFALSE\t99999999999\tempty\t
b.test\tFALSE\t/\tFALSE\t1\told\tx
"""
COOKIES = (
    Cookie("session", "s3 cret", ".a.test", secure=True, http_only=True),
    Cookie("empty", "", "b.test", "/app"),
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "cookies").write_bytes(text.encode(encoding))
        return read_cookies(path)

    return read


def test_the_netscape_format_as_tools_and_editors_save_it(read):
    assert read(NETSCAPE).cookies == COOKIES
    assert read(NETSCAPE.replace("\n", "\r\n").replace("\t", "  "), "utf-16").cookies == COOKIES


def test_a_playwright_storage_state_is_read(read):
    cookie = {"name": "a", "value": "b", "domain": "A.test", "expires": -1, "sameSite": "Lax"}
    origin = {"origin": "https://a.test", "localStorage": [{"name": "k", "value": "v"}]}
    login = read(json.dumps({"cookies": [cookie], "origins": [origin]}), "utf-8-sig")
    assert login.cookies == (Cookie("a", "b", "a.test", same_site="Lax"),)
    assert login.storage == {"https://a.test/": {"k": "v"}}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\n# remark\nsession=s3cret", "line 3"),
        ('{"cookies": [{"value": "s3cret"}]}', "missing required field"),
        ("a.test\tFALSE\t/\tFALSE\t1\told\ts3cret", "expired"),
        ("a.test\tFALSE\t/\tFALSE\t1.999.999.999\ta\ts3cret", "line 1"),
        ("", "no cookies"),
    ],
)
def test_a_refusal_names_the_cause_and_no_secret(read, text, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        read(text)
    assert "s3cret" not in str(refusal.value)
