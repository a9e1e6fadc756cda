import pytest

from rendler import vdom
from rendler.vdom import Color, Group, Rect

PAGE = """window location="https://me@site.test:8/a" innerWidth=500 {
document width=500 height=900 title="T" {
BODY x=0 y=0 w=500 h=900 fontSize="14.4px" fontWeight="bold" color="rgba(1, 2, 3, 0.5)" {
DIV id="top" className="bar wide" h=50 position="fixed" zIndex=5 {
}
" " w=0 h=0
MAIN y=20 h=300 {
P className="lead" h=100 fontWeight="300" {
"One  two\\n" x=10 w=200 h=40 {
"" pos=0 len=3 x=150 w=60 h=20
"" pos=5 len=3 y=40 w=30 h=20
}
A href="http://a.test/" name="n" x=40 y=60 w=80 h=20 {
"link " w=50
IMG alt="logo" x=90 w=30 {
}
}
}
P y=200 h=100 clip="0 200 500 10" {
B visibility="hidden" {
}
}
}
IFRAME x=100 y=400 w=200 h=100 {
window location="about:srcdoc" originX=102 originY=402 scaleX=500 scaleY=500 scrollX=0 scrollY=20 {
document width=400 height=400 {
BODY x=0 y=0 w=400 h=400 {
EM id="in" x=10 y=40 w=100 h=20 {
"framed"
}
}
}
}
}
}
}
}
"""


@pytest.fixture
def window():
    return vdom.parse(PAGE)


def test_nodes_lead_to_their_parents_children_and_siblings(window):
    body = window.document.body
    top, main, frame = body.children
    assert (top.next_sibling.node_value, top.next_element_sibling) == (" ", main)
    assert (main.previous_sibling.index, main.previous_element_sibling) == (1, top)
    assert (top.previous_sibling, frame.next_sibling, window.next_sibling) == (None, None, None)
    assert (body.first_element_child, body.last_element_child, body.last_child) == (
        top,
        frame,
        frame,
    )
    inner = window.get_element_by_id("in")
    assert (inner.owner_window, inner.root) == (frame.content_window, window)
    assert inner.owner_document.body is inner.parent_node
    assert (top.owner_document, window.document.owner_document) == (window.document, None)
    assert (window.host, window.inner_width, top.classes) == ("site.test", 500, ["bar", "wide"])
    assert [each.node_type for each in (top, top.next_sibling, window.document)] == [1, 3, 9]


def test_what_is_inherited_and_what_is_not(window):
    image, framed = window.select_one("img"), window.select_one("em")
    assert (image.y, image.font_weight, image.name, image.href) == (60, "300", None, None)
    assert framed.color is None
    assert (image.numeric_font_size, image.numeric_font_weight) == (14.4, 300)
    assert window.document.body.numeric_font_weight == 700
    assert Color.parse(image.color) == (1, 2, 3, 0.5)
    assert str(Color.parse(image.color)) == image.color
    assert [Color.parse(f"rgb({v}, {v}, {v})").like_grey for v in (99, 100)] == [False, True]


def test_text_content_has_its_variants(window):
    lead = window.select_one(".lead")
    assert lead.text_content == "One  two\nlink "
    assert lead.packed_text_content == "One two link"
    assert lead.text_content_with_img_alt.endswith("link logo")
    assert lead.pure_text_content == "One  two\n"


def test_css_selectors_find_elements(window):
    def tags(css, scope=window):
        return [each.tag_name for each in scope.select(css)]

    assert tags("html > body > #top.bar + main p:has(img[alt=logo])") == ["P"]
    assert tags('a[href^="http:"], [fontWeight="300"] > * > *') == ["A", "IMG"]
    assert tags("iframe em:-soup-contains(framed), p:nth-of-type(2) > *") == ["B", "EM"]
    assert tags(":scope > *", window.select_one("main")) == ["P", "P"]
    assert window.select_one("a").matches("main a:not(.x)")
    with pytest.raises(ValueError, match="no CSS selector"):
        window.select("p >")


def test_selectors_and_xpaths_lead_back_to_their_node(window):
    image = window.select_one("img")
    assert image.selector() == "BODY>MAIN>P.lead>A>IMG"
    assert image.simple_selector(window.select_one("p")) == "P>A>IMG"
    assert window.document.body.get_elements_by_selector("BODY > MAIN>P.lead>A>IMG") == [image]
    assert image.xpath() == "/document/BODY/MAIN/P[1]/A/IMG"
    assert image.get_node_by_xpath("/HTML/body/main/p[2]/b").tag_name == "B"
    assert window.document.body.get_node_by_xpath("MAIN/P[3]") is None
    assert all(window.get_node_by_xpath(node.xpath()) is node for node in window.walk())


def test_nodes_are_found_by_point_and_rectangle(window):
    lead, clipped = window.select("p")
    framed = window.select_one("em")
    assert (framed.box, framed.page_box) == ((10, 40, 100, 20), (107, 412, 50, 10))
    assert (clipped.visible_box, clipped.first_child.is_visible) == ((0, 200, 500, 10), False)
    assert (lead.last_child.rx(lead), lead.last_child.ry(lead)) == (40, 40)
    assert framed.first_child.inflated is framed.parent_node
    assert Group([lead.first_child, lead.last_child]).box == Rect(10, 20, 200, 60)

    assert window.node_at(160, 30).id == "top"
    assert window.node_at(20, 55) is lead.first_child
    assert window.node_at(100, 55) is lead, "beside the last line"
    assert window.node_at(5, 205) is clipped
    assert window.node_at(5, 250).tag_name == "MAIN"
    assert window.node_at(110, 415) is framed.first_child
    assert window.node_at(-1, 0) is None
    assert window.nodes_within(30, 55, 100, 30) == list(lead.last_child.walk())
    assert lead in window.nodes_within(30, 55, 100, 30, partly=True)


def test_setting_an_attribute_changes_one_node_and_is_written(window):
    lead, other = window.select("p")
    lead.set("className", "changed")
    lead.set("score", 7)
    assert window.select(".changed[score='7']") == [lead]
    again = vdom.parse(vdom.dump(window))
    assert [each.get("score") for each in again.select("p, a")] == [7, 0, None]
    assert other.get("score") is None
    with pytest.raises(ValueError, match="no key"):
        lead.set("font-size", 1)
    with pytest.raises(TypeError, match="whole number"):
        lead.set("x", 1.5)
