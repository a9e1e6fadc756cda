import gzip

import pytest

from rendler.errors import InputError
from rendler_scheduler.planning.lists import read_pairs, read_urls

A, B, C = "http://a.test/", "https://a.test/caf%C3%A9?x=1,2;3", "http://b.test/c"
TYPED = B.replace("%C3%A9", "é")


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, newline):
    assert read_urls(saved(newline.join([A, TYPED, ""]).encode(encoding))) == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"URL\n{A}\n\n  {TYPED}  \n{A}",
        f"Pages to check, March 2026\n\nAddress\n{A}\n{TYPED}",
        f"# comment\n{A} # home\n#http://off.test/\n{TYPED}",
        f'"url"\n"{A}"\n""\n"{TYPED}"',
        f"'{A}'\n“{TYPED}”",
        f'sep=,\nurl,title,status\n{A},"Home, sweet",200\n,,\n"{TYPED}",notes.txt,200',
        f'url,notes\n{A},"two\n\nlines"\n"{TYPED}","Seat # 7, free"',
        f'Title;URL\nHome;{A}\n;\nCafé;"{TYPED}"',
        f"1\t{A}\n2\t{TYPED}\t\n",
        f'{A},,\n"{TYPED}",,',
        f"{A}\nhttps://a.test/café?x=1,2;3#top",
        f"{A}\n{TYPED.removeprefix('https://')}",
    ],
)
def test_a_list_as_people_save_it(saved, text):
    assert read_urls(saved(text)) == [A, B]


def test_commas_in_urls_are_no_columns(saved):
    listed = ["http://a.test/?ll=1,2", "http://a.test/x,y", "http://a.test/?to=x,http://b.test/"]
    assert read_urls(saved("Map pages\n" + "\n".join(listed))) == listed


@pytest.mark.parametrize("between", [",", ";", "\t", " ", ", ", "   ", " ; "])
@pytest.mark.parametrize("header", ["", "Reference{}Subject\n"])
def test_pairs_with_any_separator(saved, between, header):
    text = f"{header.format(between)}{A}{between}{C}\r\n{TYPED}{between}{A}\r\n{A}{between}{TYPED}"
    assert read_pairs(saved(text)) == [(A, C), (B, A), (A, B)]


def test_a_header_can_put_the_subject_first(saved):
    assert read_pairs(saved(f"name,subject,reference\nhome,{A},{C}")) == [(C, A)]


@pytest.mark.parametrize(
    ("read", "text", "complaint"),
    [
        (read_urls, f"{A}\n\nnot a url\n{C}", "line 3: “not a url” is not a URL"),
        (read_urls, f"htp://a.test/\n{A}", "line 1: .* is not a URL"),
        (read_urls, f"/relative\n{A}", "line 1: .* is not a URL"),
        (read_urls, f"URL\n{A}\nhttp://[bad", "line 3: .* is not a URL"),
        (read_urls, f"{A} {C}", "line 1: .* holds 2 URLs, .* --pairs"),
        (read_urls, "http://me:secret@a.test/", "line 1: URLs with a password are not supported"),
        (read_urls, "# nothing\n", "holds no URLs"),
        (read_urls, "PK\x03\x04", "workbook"),
        (read_urls, '<?xml version="1.0"?><urlset>', "not well-formed"),
        (read_urls, "<sitemapindex/>", "index of sitemaps"),
        (read_pairs, f"{A},{C}\n{A}", "line 2: .* holds 1 URL"),
        (read_pairs, f"{A} {C} {A}", "line 1: .* holds 3 URLs"),
    ],
)
def test_what_is_wrong_is_named(saved, read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(saved(text))


def test_a_sitemap_plain_or_gzipped(saved):
    xml = f"""<?xml version="1.0" encoding="UTF-8"?>
        <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="urn:images">
        <url><loc> {A} </loc><i:image><i:loc>{C}</i:loc></i:image></url>
        <url><loc><![CDATA[{TYPED}]]></loc></url></urlset>"""
    assert read_urls(saved(xml, "sitemap.xml")) == [A, B]
    assert read_urls(saved(gzip.compress(xml.encode()), "sitemap.xml.gz")) == [A, B]
