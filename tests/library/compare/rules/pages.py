"""A small page, and one fault of it for each rule."""

PAGE = """<style>
body { margin: 4px; font: 10px/12px sans-serif }
h1 { font-size: 14px; margin: 0 } p { margin: 6px 0 }
#cards { display: flex; gap: 4px } .card { width: 60px; border: 1px solid #888 }
footer { height: 100px; width: 100px; background: #eee }
</style><h1 id=title>Prices</h1>
<p id=lead style="width: 150px">Some words that go on for long enough to wrap.</p>
<div id=cards><div class=card>Plan 1</div><div class=card>Plan 2</div
><div class=card>Plan 3</div></div>
<p id=row><img id=logo src=/green.svg width=20 height=20> <input id=agree type=checkbox></p>
<footer id=foot>The end
<svg id=icon width=16 height=16><rect width=16 height=16 fill=teal /></svg></footer>"""


def styled(css, page=PAGE):
    return f"{page}<style>{css}</style>"


def canvas(script):
    drawing = f"<script>const c = chart.getContext('2d'); {script}</script>"
    return f"<p>Chart</p><canvas id=chart width=200 height=80></canvas>{drawing}"


def bars(colour, width, legend="gray"):
    bar = f"c.fillStyle = '{colour}'; c.fillRect(0, 0, {width}, 80)"
    return canvas(f"{bar}; c.fillStyle = '{legend}'; c.fillRect(190, 0, 8, 8)")


LINKED = f"{PAGE}<link rel=stylesheet href=/%s.css>"
# By name: the subject, the rule, its element's id and its first change.
FAULTS = {
    "gone": (styled("#logo { display: none }"), "missing", "logo", ("element", "img", None)),
    "new": (f"{PAGE}<p id=sale>Sale</p>", "added", "sale", ("element", None, "Sale")),
    "word": (PAGE.replace("Prices", "Prizes"), "text", "title", ("text", "Prices", "Prizes")),
    "word lost": (PAGE.replace("The end", "The"), "text", "foot", ("text", "end", "")),
    "ticked": (
        PAGE.replace("type=checkbox", "type=checkbox checked"),
        *("checked", "agree", ("checked", "not ticked", "ticked")),
    ),
    "broken": (
        PAGE.replace("green.svg", "gone.svg"),
        *("image-broken", "logo", ("image", "loaded", "broken")),
    ),
    "other image": (
        PAGE.replace("green.svg", "red.svg"),
        *("image-source", "logo", ("src", "green.svg", "red.svg")),
    ),
}
_STYLES = {
    "#title { visibility: hidden }": ("hidden", ("visibility", "visible", "hidden")),
    "#title { color: #c00 }": ("text-colour", ("color", "#000000", "#cc0000")),
    "#title { color: #00c }": ("text-colour", ("color", "#000000", "#0000cc")),
    "#title { color: white }": ("text-unreadable", ("color", "#000000", "#ffffff")),
    "#foot { background: pink }": ("background-colour", ("background-color", "#eeeeee", "#ffc0cb")),
    "#foot { opacity: .5 }": ("opacity", ("opacity", "100%", "50%")),
    "#title { font-size: 11px }": ("font-size", ("font-size", "14px", "11px")),
    "#title { font-style: italic }": ("font-face", ("font-style", "normal", "italic")),
    "#title { font-family: serif }": ("font-face", ("font-family", "sans-serif", "serif")),
    "#lead { line-height: 20px }": ("line-height", ("line-height", "12px", "20px")),
    "#title { letter-spacing: 4px }": ("text-width", None),
    "#lead { columns: 2 }": ("columns", None),
    "#cards { display: block }": ("layout-mode", ("display", "flex", "block")),
    "#cards { flex-direction: column }": ("rearranged", None),
    "#cards .card { width: 90px }": ("column-widths", ("column width", "62px", "92px")),
    "#foot { outline: 2px solid blue }": ("decoration", None),
    "#foot { border-radius: 20px }": ("decoration", ("border-radius", None, "20px")),
    "#foot { clip-path: inset(0 0 50%) }": ("clip-path", None),
    "#lead { height: 12px; overflow: hidden }": ("clipped", ("shown height", "23px", "12px")),
    "#foot { width: 1200px }": ("sideways-scroll", ("page width", "360px", "1204px")),
    "#foot { position: relative; left: 30px }": ("moved", ("offset-x", "0px", "30px")),
    "#foot { translate: 40px 20px }": ("moved", ("offset-y", "0px", "20px")),
    "#title { text-align: right }": ("moved", None),
    "#title { translate: 0 20px }": ("overlap", ("offset-y", "0px", "20px")),
    "#foot { height: 60px }": ("resized", ("height", "100px", "60px")),
    "#foot { width: 140px; height: 60px }": ("resized", ("width", "100px", "140px")),
    "#row { padding-left: 17px }": ("padding", ("padding", "0px 0px 0px 0px", "0px 0px 0px 17px")),
    "#lead { margin-bottom: 30px }": ("margin", ("margin", "6px 0px 6px 0px", "6px 0px 30px 0px")),
    "#icon rect { fill: orange }": ("pixels", ("pixels", None, "all of it")),
}
FAULTS |= {
    css: (styled(css), rule, css.split()[0][1:], change) for css, (rule, change) in _STYLES.items()
}
