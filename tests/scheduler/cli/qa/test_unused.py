"""Which of the requests that an archive cannot answer are held against a page, in a browser."""

from tests.support.site import page
from tests.support.warcs import redirect, resource, response, write_warc

A = "https://a.test/"
UNUSED = """<link rel=stylesheet href=print.css media=print>
<link rel=stylesheet href=moved.css media=print>
<link rel=stylesheet href=narrow.css media="screen and (max-width: 400px)">
<link rel=stylesheet href=dark.css media="(prefers-color-scheme: dark)">
<link rel="alternate stylesheet" title=Large href=alternate.css>
<link rel=stylesheet href=disabled.css id=off><script>off.disabled = true</script>
<style>@import "imported.css" print;</style><link rel=stylesheet href=for-print.css media=print>
<link rel=preload as=style href=preloaded.css><link rel=preload as=script href=preloaded.js>
<link rel=preload as=font href=preloaded.woff2 crossorigin>
<link rel=preload as=image href=photo.png>
<link rel=prefetch href=next.js><link rel=prefetch as=style href=next.css>"""
USED = {
    "wide.css": '<link rel=stylesheet href=wide.css media="(min-width: 400px)">',
    "late.css": "<link rel=stylesheet href=late.css media=print onload=\"media = 'all'\">",
    "trick.css": '<link rel=stylesheet href=trick.css media="only x">',
    "swap.css": "<link rel=preload as=style href=swap.css onload=\"rel = 'stylesheet'\">",
    "plain.css": "<link rel=preload as=style href=plain.css><noscript>plain.css</noscript>",
    "both.css": "<link rel=stylesheet href=both.css media=print><style>@import 'both.css';</style>",
    "chosen.css": """<link rel=stylesheet title=A href=for-print.css id=first disabled>
        <link rel="alternate stylesheet" title=B href=chosen.css>""",
    "app.js": "<link rel=preload as=script href=app.js><script src=app.js></script>",
    "module.js": "<link rel=modulepreload href=module.js>",
    "chunk.js": """<link rel=preload as=script href=chunk.js><script>
        const chunk = document.createElement("script");
        chunk.onerror = chunk.remove;
        chunk.src = "chunk.js"; document.head.append(chunk)</script>""",
    "face.woff2": """<link rel=preload as=font href=face.woff2 crossorigin>
        <style>@font-face { font-family: f; src: url(face.woff2) } p { font: 1em f }</style>""",
}
REQUESTS = """<script>
navigator.sendBeacon("/a", "1"); fetch("/b", { method: "POST", body: "1" }).catch(() => {});
for (const [url, onload] of [["/c"], ["/list", function () { this.responseText }]]) {
  const request = Object.assign(new XMLHttpRequest(), { onload });
  request.open("GET", url); request.send();
}
fetch("/telemetry").then((answer) => answer.ok);
fetch("/prices").then((answer) => answer.json()).catch(() => {});
</script>"""


def test_only_what_the_page_would_have_used_is_a_finding(rendler):
    bodies = {"unused": UNUSED, "used": "".join(USED.values()), "sound": REQUESTS, "lost": REQUESTS}
    write_warc(
        rendler.folder / "site.warc",
        *(response(A + name, page(f"<p>Words</p>{body}")) for name, body in bodies.items()),
        redirect(f"{A}moved.css", "/target.css"),
        response(f"{A}for-print.css", '@import "inner.css";', "text/css"),
        resource(f"urn:text:{A}sound", "Words"),
        resource(f"urn:text:{A}lost", "Words\nAll our prices"),
    )
    lines = rendler.qa("site.warc")
    found = {
        name: [
            x["missing_url"] or x["rule"] for x in lines[f"/{name}"]["comparisons"][0]["findings"]
        ]
        for name in bodies
    }
    assert found["unused"] == found["sound"] == []
    assert set(found["used"]) == {A + name for name in USED}
    assert found["lost"] == ["stored-text", f"{A}list", f"{A}prices"]
