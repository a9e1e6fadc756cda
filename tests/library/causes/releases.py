"""Pairs of releases of one page each, with the edit that is to be named.

In a case's files, `«old|new»` gives the two releases' text. The expected line is the first in the
new release that has `at`.
"""

import json
import re
from dataclasses import dataclass, field

HEAD = '<!doctype html>\n<meta charset="utf-8">\n<title>Shop</title>\n'
BODY = """<main>
<section class="card">
<h2>Tickets</h2>
<p class="note">Trains leave on the hour.</p>
<a class="button" href="#">Book a seat</a>
</section>
<footer>Open all year.</footer>
</main>
"""
# Each case has these too: edits that change nothing that is seen.
HARMLESS = """body { font: 16px/1.5 sans-serif; color: «#000|black»; }
.card { cursor: «auto|pointer»; background: «#eeeeff|#eef»; }
«|.unused { color: #c00; padding: 40px; }»
.button:hover { color: «#00c|#c00»; }
@media print { h2 { font-size: «20px|60px»; } }
"""
SOURCE_MAP = {"version": 3, "sources": ["../src/card.scss"], "mappings": "AAAA;AAWA,UAEE"}


@dataclass(frozen=True)
class Case:
    cause: dict
    at: str
    css: str = ""
    body: str = BODY
    file: str = "style.css"
    files: dict = field(default_factory=dict)

    def texts(self, *, is_new):
        link = '<link rel="stylesheet" href="style.css">\n'
        files = {
            "page.html": HEAD + link + self.body,
            "style.css": HARMLESS + self.css,
            **self.files,
        }
        return {
            name: re.sub(r"«(.*?)\|(.*?)»", r"\2" if is_new else r"\1", text, flags=re.S)
            for name, text in files.items()
        }

    @property
    def line(self):
        text = self.texts(is_new=True)[self.file]
        return text[: text.index(self.at)].count("\n") + 1


def css(selector, name, old, new, **more):
    values = {"property": name, "reference_value": old, "value": new}
    return {"kind": "css", "selector": selector, **values, **more}


CASES = {
    "changed": Case(
        css(".card h2", "color", "#111", "#c00"),
        "#c00;\n}",
        ".card h2 {\n  margin: 0;\n  color: «#111|#c00»;\n}",
    ),
    "added-on-an-ancestor": Case(
        css("main", "font-style", None, "italic"),
        "italic",
        "main {\n  margin: 8px;\n«|  font-style: italic;\n»}",
    ),
    "removed": Case(
        css(".note", "padding", "30px", None),
        ".note {",
        ".note {\n  border: 1px solid;\n«  padding: 30px;\n|»}",
    ),
    "emptied": Case(
        css("h2", "color", "#c00", None), "h2 {\n", "h2 {\n«color: #c00;|»\n}\na { top: 0 }"
    ),
    "on-a-sibling-in-a-query-in-a-layer": Case(
        css(
            "h2",
            "margin-bottom",
            "8px",
            "90px",
            within=["@layer base", "@media (min-width: 600px)"],
        ),
        "90px",
        "@layer base {\n@media (min-width: 600px) {\nh2 {\nmargin-bottom: «8px|90px»;\n}\n}\n}",
    ),
    "query": Case(
        {"value": "@media (min-width: 1600px)", "reference_value": "@media (min-width: 600px)"},
        "1600px",
        "@media (min-width: «600|1600»px) {\n.card { padding: 40px; }\nh2 { color: #060; }\n}",
    ),
    "order": Case(
        {"kind": "css", "property": "color"},
        "#060",
        "«.note { color: #060; }\n|».card p { margin: 4px; }\n.card > * { color: #90c; }\n"
        "footer { margin: 4px; padding: 2px; }\n«|.note { color: #060; }»",
    ),
    "variable": Case(
        css(":root", "--brand", "#036", "#c30"),
        "--brand:",
        ":root {\n  --brand: «#036|#c30»;\n}\nh2, footer { color: var(--brand); }\n"
        ".button { background: var(--brand); color: #fff; }\n"
        ".card { border: 3px solid var(--brand); }",
    ),
    "nested-and-imported": Case(
        css("& .note", "display", "block", "none", within=[".card"]),
        "none",
        file="more.css",
        files={
            "style.css": f'@import "more.css";\n{HARMLESS}',
            "more.css": ".card {\n  padding: 9px;\n  & .note {\n    display: «block|none»;\n  }\n}",
        },
    ),
    "style-element": Case(
        css("footer", "font-size", "16px", "30px"),
        "30px",
        body=f"<style>\r\nfooter {{\r\n  font-size: «16px|30px»;\r\n}}\r\n</style>\n{BODY}",
        file="page.html",
    ),
    "style-attribute": Case(
        css("p.note", "width", "400px", "90px"),
        "90px",
        body=BODY.replace('"note"', '"note" style="border: 1px solid;\n width: «400px|90px»"'),
        file="page.html",
    ),
    "utility-class": Case(
        {"kind": "html", "property": "class", "reference_value": "p-2", "value": "p-12"},
        "p-12",
        "«.p-2 { padding: 8px; }|.p-12 { padding: 48px; }»\n.flex { display: block; }",
        BODY.replace('"card"', '"flex card «p-2|p-12 js»"'),
        "page.html",
    ),
    "rehashed-classes": Case(
        css("._title_9xk2m", "font-size", "20px", "40px"),
        "40px;\n",
        "._title_«1ab7c|9xk2m» {\n  font-size: «20px|40px»;\n}\n"
        "._note_«1ab7c|9xk2m» { color: #060; }",
        BODY.replace("<h2", '<h2 class="_title_«1ab7c|9xk2m»"').replace(
            '"note"', '"_note_«1ab7c|9xk2m»"'
        ),
    ),
    "minified-with-a-map": Case(
        css("h2", "color", "#111", "#c00", column=11, source={"file": "src/card.scss", "line": 14}),
        "#c00",
        files={
            "style.css": "/* built */\nh2{top:0; color:«#111|#c00»}\n"
            "/*# sourceMappingURL=style.map */",
            "style.map": json.dumps(SOURCE_MAP),
        },
    ),
    "shadow-root": Case(
        css("b", "background", "#ff0", "#0cf"),
        "#0cf",
        body=f"{BODY}<x-tag><template shadowrootmode=open><style>\n"
        "b { background: «#ff0|#0cf»; }\n</style><b>New this year</b></template></x-tag>",
        file="page.html",
    ),
    "frame": Case(
        css("p", "color", "#111", "#c00"),
        "#c00",
        body=f'{BODY}<iframe src="frame.html"></iframe>',
        file="frame.html",
        files={"frame.html": f"{HEAD}<style>p {{ color: «#111|#c00» }}</style><p>Platform 2</p>"},
    ),
    "icon-and-not-shadow": Case(
        {"kind": "html", "property": "fill", "reference_value": "green", "value": "red"},
        "fill=",
        body='<div style="padding: 30px; box-shadow: «|0 0 #0000, »0 1px 3px #0002">Card\n'
        '<svg width="20" height="20">\n'
        '<circle cx="10" cy="10" r="8" fill="«green|red»"/></svg></div>',
        file="page.html",
    ),
    "followed-by-a-script": Case(
        css(".card", "width", "600px", "300px"),
        "300px",
        ".card { width: «600px|300px»; }",
        f"{BODY}<script>document.querySelector('h2').style.cssText = `background: #fc0;"
        "width: ${document.querySelector('.card').offsetWidth - 50}px`</script>",
    ),
    "worsened-fault": Case(
        css(".note", "background", "#ddd", None),
        ".note {",
        ".note {\n  color: #fff;\n«  background: #ddd;\n|»}",
    ),
    "new-fault": Case(
        css(".note", "width", "300px", "1800px"),
        "1800px",
        ".note {\n  background: #cdf;\n  width: «300px|1800px»;\n}",
    ),
}


def write(folder, cases, *, is_new):
    for name, case in cases.items():
        (folder / name).mkdir(parents=True)
        for file, text in case.texts(is_new=is_new).items():
            (folder / name / file).write_bytes(text.encode())
    links = "".join(f'<a href="{name}/page.html">{name}</a> ' for name in cases)
    (folder / "index.html").write_text(HEAD + links)
