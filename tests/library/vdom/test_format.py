import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rendler import vdom
from rendler.vdom import Element, Text, TextRun, VdomError, reader
from tests.support.vdoms import SAMPLES, assert_strict_grammar, read_with_perl

PAGE = """window location="http://a.test/" {
document width=10 height=20 title="é" {
BODY x=1 y=2 w=3 h=4 color="red" {
"😀 one two" w=9 {
"" pos=0 len=6 nodeValue="😀 one" h=2
"" pos=7 len=3 nodeValue="two" y=4
}
}
}
}
"""
KEYS = ["x", "y", "w", "h", "id", "alt", "color", "value", "made_up"]
numbers = st.integers(-(10**9), 10**9)
strings = st.text(
    st.one_of(st.sampled_from('"\\{} \n\x7f\u2028\x85😀=x'), st.characters(codec="utf-8"))
)
pairs = st.lists(
    st.sampled_from(KEYS).flatmap(
        lambda key: st.tuples(st.just(key), numbers if key in "xywh" else numbers | strings)
    ),
    max_size=4,
)
trees = st.recursive(
    st.tuples(strings, pairs),
    lambda below: st.tuples(
        st.sampled_from(["P", "X-Y", "É{"]), pairs, st.lists(below, max_size=4)
    ),
    max_leaves=12,
)


def source(tree):
    stated = "".join(f" {key}={json.dumps(value)}" for key, value in tree[1])
    if len(tree) == 2:
        return f"{json.dumps(tree[0])}{stated}\n"
    return f"{tree[0]}{stated} {{\n{''.join(map(source, tree[2]))}}}\n"


def in_page(body):
    return f"window {{\ndocument {{\n{body}}}\n}}\n"


def check_against(node, tree, above):
    attributes = {k: v for k, v in above.items() if k not in ("id", "alt")} | dict(tree[1])
    assert node.attributes == attributes
    assert (node.node_value if len(tree) == 2 else node.tag_name) == tree[0]
    for child, below in zip(node.child_nodes, tree[2] if tree[2:] else [], strict=True):
        check_against(child, below, attributes)


@settings(max_examples=150)
@given(trees)
def test_any_tree_is_read_as_written_and_survives_a_round_trip(tree):
    window = vdom.parse(in_page(source(tree)))
    check_against(window.document.first_child, tree, {})
    assert_strict_grammar(text := vdom.dump(window))
    check_against(vdom.parse(text.encode()).document.first_child, tree, {})
    assert json.loads(vdom.dump_json(window)) == json.loads(vdom.dump_json(vdom.parse(text)))


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(PAGE)), st.integers(0, 9), strings), max_size=3))
def test_a_mangled_dump_is_read_or_refused_with_its_line(edits):
    text = PAGE
    for start, length, insert in edits:
        text = text[:start] + insert[:4] + text[start + length :]
    try:
        window = vdom.parse(text)
    except VdomError as error:
        line = error.line
    else:
        line = 1
        assert vdom.dump(vdom.parse(vdom.dump(window))) == vdom.dump(window)
    assert 1 <= line <= text.count("\n") + 1


def test_a_dump_that_is_cut_off_anywhere_before_its_last_line_is_refused():
    for length in range(len(PAGE) - len("\n}\n")):
        with pytest.raises(VdomError, match=r"^line \d+: "):
            vdom.parse(PAGE[:length])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("P x=1.5 {", "not '.5 {'"),
        ("P font-size=1 {", "expected KEY=INTEGER"),
        ("P a=bare {", "expected KEY=INTEGER"),
        ("P { }", "not '}'"),
        ("P", "does not end in {"),
        ('P id="open {', "not closed"),
        ('"\\ud800"', "half a surrogate"),
        ('P x="left" {', "x is not a whole number"),
        ("document {", "one document"),
        ("} }", "must stand alone"),
        (f"P x={'9' * 5000} {{", "expected KEY=INTEGER"),
    ],
)
def test_an_error_names_its_line_and_cause(line, reason):
    with pytest.raises(VdomError, match=r"^line 5: ") as raised:
        vdom.parse(in_page(f"BODY {{\n\n{line}\n}}\n}}\n"))
    assert reason in str(raised.value)


def test_files_are_read_as_people_save_them(tmp_path):
    roomy = PAGE.replace("\n", "\r\n\r\n\t ").replace("x=1", "x = 1")
    for data in (roomy.encode("utf-8-sig"), roomy.encode("utf-16"), gzip.compress(PAGE.encode())):
        (tmp_path / "page").write_bytes(data)
        assert vdom.dump(vdom.load(tmp_path / "page")) == PAGE
    assert vdom.dump(vdom.load(io.StringIO(PAGE))) == PAGE
    with pytest.raises(VdomError, match="gzip file is damaged"):
        vdom.parse(gzip.compress(PAGE.encode())[:-9])


def test_a_dump_beyond_the_limits_is_refused(monkeypatch):
    keys = "".join(f" k{number}=1" for number in range(reader.MAX_KEYS + 1))
    with pytest.raises(VdomError, match="more than 256 keys"):
        vdom.parse(in_page(f"P{keys} {{\n}}\n"))
    monkeypatch.setattr(reader, "MAX_BYTES", 1_000_000)
    with pytest.raises(VdomError, match="larger than 1 MB"):
        vdom.parse(gzip.compress(b" " * 2_000_000))


def test_runs_are_sliced_in_utf_16_units():
    (text,) = vdom.parse(PAGE.replace("nodeValue", "other")).document.body.child_nodes
    assert [run.node_value for run in text.runs] == ["😀 one", "two"]


LONG_TEXT, LONG_HREF = "😀\x01" * 20_000, "x" * 70_000


def dump_with_long_strings():
    runs = '"" pos=0 len=30000\n"" pos=30000 len=30000 y=9\n'
    body = f"A href={json.dumps(LONG_HREF)} {{\n{json.dumps(LONG_TEXT)} y=0 {{\n{runs}}}\n}}\n"
    return vdom.dump(vdom.parse(in_page(body)))


def test_long_strings_are_split_when_written_and_joined_when_read():
    assert_strict_grammar(text := dump_with_long_strings())
    link = vdom.parse(text).select_one("a")
    assert (link.href, link.text_content) == (LONG_HREF, LONG_TEXT)
    lower = [run.node_value for each in link.child_nodes for run in each.runs if run.y == 9]
    assert "".join(lower) == LONG_TEXT[20_000:]


@pytest.mark.slow
def test_vdom_pm_reads_long_strings():
    rows = read_with_perl(dump_with_long_strings())
    assert "".join(row["nodeValue"] for row in rows if "pos" in row) == LONG_TEXT


def test_nothing_recurses_on_5000_levels():
    text = in_page("DIV x=0 y=0 w=9 h=9 {\n" + "DIV {\n" * 4999 + '"deep"\n' + "}\n" * 5000)
    window = vdom.parse(text)
    deep = window.node_at(1, 1)
    assert (deep.node_value, window.text_content) == ("deep", "deep")
    assert vdom.dump(window) == text
    assert vdom.dump_json(window).count('"DIV"') == 5000
    assert len(window.select("div > div")) == 4999
    assert window.get_node_by_xpath(deep.xpath()) is deep
    assert deep.inflated is window.document.first_child
    assert window.document.first_child.get_elements_by_selector(deep.selector()) == [
        deep.parent_node
    ]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The samples of VDOM.pm are not here.")
def test_the_samples_read_as_they_do_in_vdom_pm():
    samples = json.loads((SAMPLES / "expected.json").read_text())
    del samples["_about"]
    assert len(samples) == 6
    for name, expected in samples.items():
        window = vdom.parse(vdom.dump(vdom.load(SAMPLES / name)))
        document = window.document
        assert (window.location, document.title) == (expected["location"], expected["title"])
        assert document.text_content == expected["textContent"]
        assert len(document.get_elements_by_tag_name("a")) == expected["a_elements"]
        for node, row in zip(list(document.walk())[1:], expected["nodes"], strict=True):
            assert [node.x, node.y, node.w, node.h] == [row[key] for key in "xywh"]
            if isinstance(node, Element | Text | TextRun):  # Frames start afresh here.
                styles = [row[key] for key in ("color", "fontFamily", "fontWeight")]
                assert [node.color, node.font_family, node.font_weight] == styles
            if isinstance(node, Element):
                assert (node.id, node.selector()) == (row["id"], row["selector"])
            elif isinstance(node, Text | TextRun):
                assert node.node_value == row["nodeValue"]
