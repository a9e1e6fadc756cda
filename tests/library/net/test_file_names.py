import pytest

from rendler.net.file_names import differ_in_version, name_in, take_out_names


def test_names_are_found_where_urls_stand():
    body = b"""<link href="/assets/a-1.css"><script src=b.js?v=2></script>
    <img srcset="/c.png 1x, /d@2x.png 2x"><style>p { background: url(e.svg#f) }</style>
    <script>import(`./g.mjs`), import('./a-1.css')</script>//# sourceMappingURL=h.js.map"""
    rest, names = take_out_names(body)
    assert names == ("a-1.css", "b.js?v=2", "c.png", "d@2x.png", "e.svg", "g.mjs", "h.js.map")
    assert take_out_names(body.replace(b"a-1", b"other"))[0] == rest
    assert take_out_names(body.replace(b"a-1", b"other", 1))[0] != rest
    assert take_out_names(body.replace(b"c.png", b"c.gif"))[0] != rest


@pytest.mark.parametrize(
    "body",
    [
        b"draw(options.css), $(a).css('top'), x=config.js ",
        b"<p>Edit vite.config.js first</p>",
        b'<input placeholder="/dist/app.js"><img alt="logo.png"><b data-file="a.css">',
        b'b::after { content: "app.js" }',
        b'"a.js?x=1&y=2"',
    ],
)
def test_code_and_labels_hold_no_names(body):
    assert take_out_names(body) == (body, ())


def test_a_urls_name_is_its_last_segment_and_its_query():
    assert name_in("http://site.test/a/b.css?from=/c/d") == "b.css?from=/c/d"


@pytest.mark.parametrize(
    ("one", "other", "is_version"),
    [
        ("index-B3x_k2aQ.js", "index-Dq-hTwyz.js", True),
        ("main.5f3a9c1e.min.css", "main.00ab12cd.min.css", True),
        ("BxKjAbcd.js", "c7aYbbcd.js", True),
        ("app.v1.js", "app.v2.js", True),
        ("a.js?v=1", "a.js?v=2", True),
        ("a.js?ver=6.4.1", "a.js?ver=6.4.2", True),
        ("a.js?1700000000", "a.js?1800000000", True),
        ("theme-midnight.js", "theme-daylight.js", False),
        ("About-B3x_k2aQ.js", "Contact-B3x_k2aQ.js", False),
        ("a.js?theme=1", "a.js?theme=2", False),
        ("a.js?v=dark", "a.js?v=light", False),
    ],
)
def test_a_version_is_told_from_a_word(one, other, is_version):
    assert differ_in_version(one, other) is is_version
