import pytest

from rendler.web import urls
from rendler.web.scope import Mirror, Scope


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("p?x=1#top", "http://site.test/a/p?x=1"),
        ("../my page", "http://site.test/my%20page"),
        ("/%d8%a7", "http://site.test/%D8%A7"),
        ("/\u0627", "http://site.test/%D8%A7"),
        ("/%7Eann%2Fb", "http://site.test/~ann%2Fb"),
        ("HTTP://Bücher.test:80", "http://xn--bcher-kva.test/"),
        ("//user:secret@other.test/a@b", "http://other.test/a@b"),
        ("#/route", "http://site.test/a/b.html#/route"),
        ("#!", "http://site.test/a/b.html"),
        ("mailto:a@site.test", None),
        ("javascript:void(0)", None),
        ("file:///etc/passwd", None),
        ("http://[bad", None),
        ("/" + "a" * urls.MAX_LENGTH, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_link_has_one_spelling(href, expected):
    assert urls.canonical(href, "http://site.test/a/b.html") == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("example.test", "https://example.test/"),
        (" example.test/a?b ", "https://example.test/a?b"),
        ("example.test:8080", "http://example.test:8080/"),
        ("localhost:3000/app", "http://localhost:3000/app"),
        ("127.0.0.1", "http://127.0.0.1/"),
        ("[::1]:8000", "http://[::1]:8000/"),
        ("web:8000", "http://web:8000/"),
        ("http://a/", "http://a/"),
        ("ftp://example.test/", None),
        ("not a url", None),
        ("public", None),
    ],
)
def test_a_typed_url_may_lack_its_scheme(typed, expected):
    assert urls.from_user(typed) == expected


def test_the_default_scope_is_the_folder_over_either_scheme():
    scope = Scope(("https://site.test/docs/",), exclude=("/old/",))
    assert scope.contains("http://site.test/docs/a")
    assert not scope.contains("https://site.test/docs-2/a")
    assert not scope.contains("https://site.test/docs/old/a")
    assert not scope.contains("https://site.test.evil.test/docs/")


def test_include_reaches_another_host_only_by_naming_it():
    scope = Scope(("https://site.test/docs/",), include=("/blog/", r"shop\.site\.test"))
    assert scope.contains("https://site.test/blog/a")
    assert scope.contains("https://shop.site.test/cart")
    assert not scope.contains("https://site.test/docs/a")
    assert not scope.contains("https://elsewhere.test/blog/a")


def test_a_subject_inside_its_reference_keeps_its_own_urls():
    mirror = Mirror((("http://site.test/v/next/", "http://site.test/v/"),))
    assert mirror.to_subject("http://site.test/v/a") == "http://site.test/v/next/a"
    assert mirror.to_subject("http://site.test/v/next/a") == "http://site.test/v/next/a"
    assert mirror.to_reference("http://site.test/v/next/a") == "http://site.test/v/a"


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("?utm_source=a&id=1&fbclid=b#/x?utm_term=c", "?id=1#/x?utm_term=c"),
        ("?UTM_Campaign=a&_ga", ""),
        ("?_gallery=1&ref=main&", "?_gallery=1&ref=main&"),
    ],
)
def test_tracking_parameters_are_dropped(rest, kept):
    assert urls.untracked(f"http://a.test/{rest}") == f"http://a.test/{kept}"


TOKEN = "0a1b2c3d4e5f0a1b2c3d4e5f"


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("a.do;jsessionid=1A.node1?id=2#/x", "a.do?id=2#/x"),
        ("a;JSESSIONID=1;lang=en/b", "a;lang=en/b"),
        (f"a;sid={TOKEN}", "a"),
        ("?id=2&PHPSESSID=1&CFID=2&CFTOKEN=3&osCsid=4&ASPSESSIONIDQGGQ=5", "?id=2"),
        (f"app/(X(1)S({TOKEN})F(a-b_c))/a.aspx", "app/a.aspx"),
        ("(lit3py55t21z5v55vlm25s55)/a.aspx", "a.aspx"),
        ("wiki/(film)/S(a);sid=7?next=/b;jsessionid=1", None),
        (f"?sid=7&session=morning&id={TOKEN}&sessionid={TOKEN}", None),
    ],
)
def test_session_ids_that_are_known_by_their_form_are_dropped(rest, kept):
    assert urls.untracked(f"http://a.test/{rest}") == f"http://a.test/{kept or rest}"


@pytest.mark.parametrize(
    ("page", "links", "names"),
    [
        ("", [f"a?sid={TOKEN}", f"b?t=1&sid={TOKEN}", "c"], {"sid"}),
        ("", [f"a?SessionID={TOKEN}1", f"b?SessionID={TOKEN}2"], {"sessionid"}),
        ("", ["a?sid=7", "b?sid=7"], set()),
        ("", [f"story?sid={TOKEN}1", f"story?sid={TOKEN}2"], set()),
        ("", [f"story?sid={TOKEN}", "a", "b"], set()),
        (f"story?sid={TOKEN}", [f"print?sid={TOKEN}", f"comments?sid={TOKEN}"], set()),
    ],
)
def test_an_ambiguous_parameter_is_a_session_id_only_if_it_chooses_no_content(page, links, names):
    links = [f"http://a.test/{each}" for each in links]
    assert urls.session_parameters(links, f"http://a.test/{page}") == names
