import pytest

from rendler.auth.login import Cookie, Login
from rendler.web.account_links import looks_destructive, looks_like_login


@pytest.mark.parametrize(
    ("origin", "getting"),
    [
        ("https://a.test/", ["https://a.test/x"]),
        ("http://a.test/", ["https://a.test/x", "http://a.test/"]),
    ],
)
def test_headers_stay_with_their_host_and_off_plain_http(origin, getting):
    others = ["https://a.test:8443/", "https://www.a.test/", "https://a.test.b.test/"]
    login = Login((origin,), (("X-Key", "k"),))
    every = ["https://a.test/x", "http://a.test/", *others]
    assert list(filter(login.headers_for, every)) == getting


def test_a_cookie_stays_with_its_domain_path_and_scheme():
    cookie = Cookie("a", "b", ".a.test", "/app", secure=True)
    assert all(map(cookie.is_for, ["https://a.test/app?x", "https://www.a.test:1/app/x"]))
    others = ["http://a.test/app", "https://a.test/apple", "https://nota.test/app"]
    assert not any(map(cookie.is_for, others))
    assert not Cookie("a", "b", "a.test").is_for("http://www.a.test/")


def test_which_urls_look_destructive():
    harmful = "logout users/sign_out Account/LogOff x.php?action=delete&id=1 deleteUser #/log-out"
    harmless = "blog/outlook catalog-outlet how-to-remove-stains deleted design-office login"
    every = f"{harmful} {harmless}".split()
    assert [x for x in every if looks_destructive(f"http://a.test/{x}")] == harmful.split()


def test_which_urls_look_like_a_login():
    logins = (
        "a.test/login?next=/ a.test/users/sign_in sso.a.test/x a.test/wp-login.php a.test/#/login"
    )
    every = f"{logins} a.test/blog/login-tips a.test/?from=/login".split()
    assert [x for x in every if looks_like_login(f"http://{x}")] == logins.split()
