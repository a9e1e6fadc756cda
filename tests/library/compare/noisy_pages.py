"""Pages that a server makes anew for each take, each with its faults.

A page is a function of a random.Random. A fault is another such function, and the element to blame.
"""

import base64
from urllib.parse import quote

STEADY = "".join(f"<p>Paragraph {number} stays as it is.</p>" for number in range(8))
QUOTES = [
    "The only way out is through.",
    "It is never too late to mend the roof of the house.",
    "Less is more, and more is less.",
    "A rolling stone gathers no moss, they say in the hills.",
    "It is better to travel well than to arrive.",
    "What the tide brings, the tide takes away.",
    "Measure twice and cut once.",
]
FRUIT = ["Apple", "Pear", "Quince", "Plum", "Cherry", "Damson", "Greengage", "Medlar"]
COLOURS = ["#c2410c", "#1d4ed8", "#15803d", "#7e22ce", "#0f766e", "#be123c", "#4d7c0f"]


def code(chance):
    return f"{chance.getrandbits(32):08x}"


def time(chance):
    return f"10:{chance.choice([14, 14, 14, 15])}:{chance.randrange(60):02}"


def total(amount="$49.00", style=""):
    return lambda chance: f'<p id="it" style="{style}">{amount}, updated {time(chance)}</p>'


def fixed(markup):
    return lambda _: markup


def error(chance):
    return f'<p id="it">Payment service unavailable. Request id {code(chance)}</p>'


def ago(chance):
    when = chance.choice(["just now", "a minute ago", "3 minutes ago", "41 seconds ago"])
    return f'<p id="it">Saved {when}</p>'


def counter(price="$49", count=None):
    def page(chance):
        viewers = chance.randrange(2000) if count is None else count
        return f'<p id="it"><span>{viewers}</span> viewing, <span>{price}</span> each</p>'

    return page


def saying(style="border: 2px solid teal; padding: 12px; background: #eef", label="Tip:"):
    return lambda chance: f'<p id="it" style="{style}">{label} {chance.choice(QUOTES)}</p>'


def shuffled(names=FRUIT, last_price=7, tag="li"):
    def page(chance):
        prices = dict(zip(FRUIT, [*range(7), last_price], strict=True))
        items = [f"<{tag}><b>{name}</b> ${prices[name]}</{tag}> " for name in names]
        chance.shuffle(items)
        zebra = "<style>li:nth-child(odd) { background: #eee }</style>"
        return f'{zebra}<ol id="it">{"".join(items)}</ol>'

    return page


def numbered(price=9):
    def page(chance):
        items = [f"<li>Item {n} <b>${price if n == 3 else 3 * n}</b></li>" for n in range(6)]
        return f"<ul>{''.join(chance.sample(items, 6))}</ul>"

    return page


def picture(colour, words="", height=90):
    shapes = f'<rect width="300" height="{height}" fill="{colour}"/><text y="30">{words}</text>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="{height}">{shapes}</svg>'
    return f'<img style="display: block" src="data:image/svg+xml,{quote(svg)}">'


def cards(count=3, style="border: 1px solid grey"):
    def card(name):
        number = FRUIT.index(name)
        badge = "<em>Sale</em>" * (number % 3 == 0)
        parts = (
            f"{picture(COLOURS[number % 7], name, 40)}<h3>{name}</h3><p>${number % 4}</p>{badge}"
        )
        return f'<div class="card" style="{style}">{parts}</div>'

    def page(chance):
        some = "".join(map(card, chance.sample(FRUIT, count)))
        return f'<div id="it" style="display: grid; grid: auto / 320px 320px">{some}</div>'

    return page


def advert(chance):
    number = chance.randrange(7)
    style = f"display: block; height: {50 + 15 * number}px; background: {COLOURS[number]}"
    creatives = picture(COLOURS[number], FRUIT[number]), f'<a style="{style}">{QUOTES[number]}</a>'
    return f'<div id="it"><small>Advertisement</small>{creatives[number % 2]}</div>'


def slot(inside):
    return lambda chance: f'<div id="it"><small>Advertisement</small>{inside(chance)}</div>'


def photo(words=FRUIT):
    return lambda chance: (
        f'<div id="it">{picture(chance.choice(COLOURS), chance.choice(words))}</div>'
    )


def bars(count=12, colour="navy", legend=40, style="", front=""):
    def page(chance):
        heights = [chance.randrange(5, 100) for _ in range(count)]
        draw = f"""const pen = it.getContext("2d"); pen.fillStyle = "{colour}";
        {heights}.forEach((height, n) => pen.fillRect(25 * n, 120, 20, -height));
        pen.fillRect(400, 10, {legend}, 20)"""
        canvas = f'<canvas id="it" width="500" height="120" style="{style}"></canvas>'
        return f'<div style="position: relative">{canvas}{front}</div><script>{draw}</script>'

    return page


def controls(label="Wallet", icon="green", layer=1):
    style = "position: absolute; top: 60px"
    return bars(
        colour="silver",
        style="position: relative; z-index: 1; background: white",
        front=f"""<button id="pay" style="{style}; left: 20px; z-index: 1">{label}</button>
        <b id="note" style="{style}; left: 110px; z-index: {layer}">Live prices</b>
        <svg id="icon" width="20" height="20" style="{style}; left: 220px; z-index: 1">
        <circle cx="10" cy="10" r="8" fill="{icon}"/></svg>""",
    )


def tinted(words="Opening hours", padding=10):
    def page(chance):
        style = f"background: hsl({chance.randrange(360)} 60% 85%); padding: {padding}px"
        return f'<div id="it" style="{style}"><h2 id="title">{words}</h2>{STEADY}</div>'

    return page


def columns(chance):
    notice = "<p>Last orders</p>" * (chance.randrange(3) > 0)
    boxes = (f'<div style="background: tan"><p>Menu</p>{each}</div>' for each in (notice, ""))
    return f'<div style="display: flex; gap: 9px">{"".join(boxes)}</div>'


def slides(count=1):
    def page(chance):
        shown = chance.sample(range(5), count)
        styles = [f"position: absolute; opacity: {int(n in shown)}" for n in range(5)]
        inside = "".join(f'<p style="{x}">{y}</p>' for x, y in zip(styles, QUOTES, strict=False))
        return f'<div id="it" style="height: 60px; position: relative">{inside}</div>'

    return page


def ratings(stock=1):
    def page(chance):
        rows = (
            f"<tr><td>{name}<td>{chance.randint(1, 5)}<td>{chance.randint(1, 3)}"
            f"<td>{stock if name == 'Plum' else 1}"
            for name in FRUIT
        )
        return f'<table id="it">{"".join(rows)}</table>'

    return page


def field(label="Token"):
    def page(chance):
        token = base64.b64encode(chance.randbytes(16)).decode()
        return f'<input id="it" size="50" value="{label} {token}">'

    return page


def progress(colour="teal", width=None):
    def page(chance):
        style = f"width: {width or chance.randrange(20, 400)}px; background: {colour}"
        bar = f'<div id="it" style="{style}">Disk</div>'
        return f'<div style="display: flex">{bar}<span>in use</span></div>'

    return page


PAGES = {
    "steady total": (
        fixed('<p id="it">Your total is $49.00</p>'),
        {"an error with an id": (error, "#it")},
    ),
    "total and time": (
        total(),
        {
            "another amount": (total("$0.00"), "#it"),
            "white on white": (total(style="color: white"), "#it"),
            "transparent letters": (total(style="-webkit-text-fill-color: transparent"), "#it"),
            "hidden": (total(style="visibility: hidden"), "#it"),
            "larger": (total(style="font-size: 20px"), "#it"),
            "cut off": (total(style="height: 6px; overflow: hidden"), "#it"),
            "gone": (fixed(""), "#it"),
        },
    ),
    "relative time": (ago, {"an error": (fixed('<p id="it">Saved Invalid Date</p>'), "#it")}),
    "counter": (
        counter(),
        {"another price": (counter("$59"), "span"), "stuck": (counter(count=0), "span")},
    ),
    "quote": (
        saying(),
        {
            "no border": (saying("border: 2px solid #eef; padding: 12px; background: #eef"), "#it"),
            "another label": (saying(label="Warning:"), "#it"),
        },
    ),
    "shuffled list": (
        shuffled(),
        {
            "empty": (shuffled([]), "li"),
            "one lost": (shuffled(FRUIT[1:]), "li"),
            "another price": (shuffled(last_price=9), "li"),
        },
    ),
    "numbered list": (numbered(), {"another price": (numbered(10), "b")}),
    "shuffled line": (shuffled(tag="span"), {}),
    "random cards": (
        cards(),
        {"fewer": (cards(2), "card"), "restyled": (cards(style="border: 1px solid red"), "card")},
    ),
    "advert": (
        advert,
        {
            "an error": (slot(lambda chance: f"<a>No advert: {code(chance)}</a>"), "a"),
            "empty": (slot(fixed("")), ""),
            "another label": (lambda x: advert(x).replace("Advertisement", "undefined"), "small"),
        },
    ),
    "photo": (
        photo(),
        {
            "flat": (photo([""]), "img"),
            "broken": (
                fixed('<div id="it"><img src="/lost.png" width=300 height=90></div>'),
                "img",
            ),
        },
    ),
    "bars": (
        bars(),
        {
            "empty": (bars(0, legend=0), "#it"),
            "only the legend": (bars(0), "#it"),
            "another colour": (bars(colour="crimson"), "#it"),
            "another legend": (bars(legend=70), "#it"),
            "smaller": (bars(style="width: 300px"), "#it"),
            "gone": (bars(style="display: none"), ""),
        },
    ),
    "controls before a canvas": (
        controls(),
        {
            "another label": (controls(label="Passkey"), "#pay"),
            "another icon": (controls(icon="red"), "#icon"),
            "words behind it": (controls(layer=0), "#note"),
        },
    ),
    "tinted box": (
        tinted(),
        {
            "other words": (tinted("Closing hours"), "#title"),
            "padding": (tinted(padding=30), "#it"),
        },
    ),
    "stretched column": (columns, {}),
    "slides": (slides(), {"none shows": (slides(0), "p")}),
    "ratings": (ratings(), {"a steady cell": (ratings(stock=2), "td")}),
    "field": (field(), {"another label": (field("Error"), "#it")}),
    "progress": (
        progress(),
        {"another colour": (progress("tan"), "#it"), "stuck": (progress(width=500), "#it")},
    ),
}
