import csv
import gzip
import io
import random

import pytest

from rendler.common.errors import InputError
from rendler_scheduler.planning.lists import ListFile

A, B, C = "http://a.test/", "https://a.test/caf%C3%A9?x=1,2;3", "http://b.test/c"
TYPED = B.replace("%C3%A9", "é")


def read_urls(path):
    return ListFile(path).urls()


def read_pairs(path):
    return ListFile(path).pairs()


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
        f'url, note\n{A}, home\n"{TYPED}", café',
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
        (read_urls, "http://me:secret@a.test/", "line 1: “http://…@a.test/” holds a password"),
        (read_urls, "# nothing\n", "holds no URLs"),
        (read_urls, "PK\x03\x04", "workbook"),
        (read_urls, '<?xml version="1.0"?><urlset>', "not well-formed"),
        (read_urls, "<sitemapindex/>", "index of sitemaps"),
        (read_urls, f'["{A}", "{C}"]', "is JSON"),
        (read_urls, f'[\n  "{A}",\n  "{C}"\n]', "is JSON"),
        (read_urls, f'{{"url": "{A}"}}', "is JSON"),
        (read_urls, f"[Home]({A})", "line 1: .* is not a URL"),
        (read_urls, f"about.html\n{A}", "line 1: “about.html” is not a URL"),
        (read_urls, f"{C} Home page", "line 1: .* holds a space .* Put # before a remark"),
        (read_urls, f"{C},{A}", "line 1: .* holds 2 URLs"),
        (read_urls, f"From,To\n{A},{C}", "line 2: .* holds 2 URLs, .* name the column"),
        (read_urls, f"Page,Link\n{A},{C}", "line 2: .* holds 2 URLs"),
        (read_urls, f"Referrer,URL\n{A},{C}\n{A},", "line 3: .* has no URL in column 2"),
        (read_urls, f"Referrer,Page\n{A},/b", "line 2: “/b” is not a URL"),
        (read_urls, f"url,note\nto do,Home\n{A},x", "line 2: “to do” is not a URL"),
        (read_urls, f"url,note\n{C},y,fix", f"line 2: “{C},y” may be one URL.* double quotes"),
        (read_urls, f"url,note\n{A},\n{C},y,", "line 3: .* may be one URL"),
        (read_urls, f"note,from,url\na, b,{A},{C}", "line 2: .* more cells than the header"),
        (read_urls, f"{A},Home page\n{C},y,Other page", "line 2: .* may be one URL"),
        (read_urls, f"Seite, Notiz\n{C},fix", "line 1: .* may be a title or a header"),
        (read_urls, f'url,size\n{A},"5 inch\n{C},"six"', "line 2: .* opens a quote"),
        (read_urls, f"bug,url\n#12,{A}\n13,{C}", "line 2: .* may be a comment or a row"),
        (read_urls, "<!DOCTYPE html><html/>", "neither a sitemap nor"),
        (read_urls, "<rss><item><link>/a</link></item></rss>", "line 1: “/a” is not a URL"),
        (read_urls, gzip.compress(f"{A}\n".encode() * 99)[:-12], "cut-off gzip"),
        (read_pairs, f"{A},{C},home", "line 1: .* may have a further column"),
        (read_pairs, f"{A},home,{C}", "line 1: .* may have a further column"),
        (read_pairs, f"reference,subject\n{A},{C},home", "line 2: .* a further column"),
        (read_pairs, f"{A} {C} Home page", "line 1: .* holds a space"),
        (read_pairs, f"{C},y,{C},y,Home page", "line 1: .* may be one URL"),
        (read_pairs, f"{C}, notes.txt", "line 1: .* holds 1 URL"),
        (read_pairs, f"{A},{C}\n{A}", "line 2: .* holds 1 URL"),
        (read_pairs, f"{A} {C} {A}", "line 1: .* holds 3 URLs"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(saved, read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(saved(text))


def test_a_sitemap_plain_or_gzipped(saved):
    xml = f"""<?xml version="1.0" encoding="UTF-8"?>
        <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="urn:images">
        <url><loc> {A} </loc><i:image><i:loc>{C}</i:loc></i:image></url>
        <url><loc><![CDATA[{TYPED}]]></loc></url></urlset>"""
    assert read_urls(saved(xml, "sitemap.xml")) == [A, B]
    assert read_urls(saved(gzip.compress(xml.encode()), "sitemap.xml.gz")) == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"url,note\n{A},fix\n{C}",
        f"Seite;Notiz\n{A}\n{C};fix",
        f"url,note\n{A},fix it, please\n{C},#2",
        f"{A} #home\n{C}\t# was, once, {A}",
        f'"{A}" # home\n{C} #see {A}',
        f"Referrer,URL\n{C},{A}\n,{C}",
        f"Title;Image URL;Page\nHome;{C};{A}\nC;;{C}",
        f"Page,Link\nHome,{A}\nNode.js,{C}",
        f"Address\tCanonical\n{A}\t{C}\n{C}\t{A}",
        f"Exported pages,,\n,,\nnote,url,\nBug #12,{A},\n# off,{TYPED},\n,{C},",
        f'note,url\n"see\n{TYPED}\n# soon",{A}\n,{C}',
        f"1,{A}\n2,{C}",
        f"{A}, Home\nThe other, {C}",
        f"http://a.test,home\n{C},other",
        f"| Page | URL |\n|---|---|\n| Home | {A} |\n| C | {C} |",
    ],
)
def test_the_urls_are_told_from_other_columns_and_comments(saved, text):
    assert read_urls(saved(text)) == [A, C]


@pytest.mark.parametrize(
    "text",
    [
        f"{A},{C}, Home page",
        f"{A},{C},Home page",
        f"{A};{C};Home page, old",
        f"{A}, {C}, home #1",
        f"Home,{A},{C}",
        f"March, for reference\n{A} {C}",
        f'"{A}" "{C}"',
        f"{A}\t\t{C}\thome",
        f"reference,subject,note\n{A},{C},home\n{A},{C}",
        f"Ticket,Subject URL,Reference URL\n{TYPED.partition(',')[0]},{C},{A}",
        f"url,referenceUrl\n{C},{A}",
        f"subject;baseline;note\n{C};{A};x",
        f"Subject URL   Reference URL\n{C}   {A}",
        f"Subject,old,new\nHome,{A},{C}",
    ],
)
def test_a_pair_among_other_columns(saved, text):
    assert read_pairs(saved(text)) == [(A, C)]


def test_pairs_without_schemes_or_with_commas_on_both_sides(saved):
    text = f"a.test,b.test/c\n{A}x,y,{C},y"
    assert read_pairs(saved(text)) == [
        ("https://a.test/", "https://b.test/c"),
        (f"{A}x,y", f"{C},y"),
    ]


def test_a_title_with_a_comma_makes_no_columns_and_quotes_keep_a_space(saved):
    text = f"Pages, March 2026\n{A}x,y\n{C}"
    assert read_urls(saved(text)) == [f"{A}x,y", C]
    assert read_urls(saved(f'"{A}a b"')) == [f"{A}a%20b"]


def test_any_table_with_a_header_that_csv_writes_is_read(saved):
    chance = random.Random(7)
    notes = ["", "fix", "a, b", "a;b|c", 'say "x"', "two\nlines", C, "Node.js", "Bug #1", "1,5"]
    for _ in range(300):
        pages = chance.sample([A, B, C, f"{A}x,y", f"{A}a;b", f"{A}?to=x,{C}"], 3)
        column, delimiter = chance.randrange(3), chance.choice(",;\t|")
        rows = [["Referrer", "Note"], *(chance.choices(notes, k=2) for _ in pages)]
        for row, url in zip(rows, ["URL", *pages], strict=True):
            row.insert(column, url)
        quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
        assert read_urls(saved(text.getvalue())) == pages, text.getvalue()
