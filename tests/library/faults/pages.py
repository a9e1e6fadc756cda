"""Small pages for a window of 390 px: with a fault on the element #it, and with none."""
# ruff: noqa: E501

HEAD = (
    '<meta name="viewport" content="width=device-width"><style>body{font:16px/20px Arial}</style>'
)
WORDS = "The cog railway climbs to the summit in forty minutes, past two lakes and a glacier."
CARD = "background:#dde;padding:10px"
PHOTO = '<img src="/photo.png" alt="Lake" style="display:block;width:360px;height:240px">'
LOGO = '<img class="logo" src="/photo.png" alt="Alpine" width="90" height="60">'
_SLIDE = f'<div style="flex:0 0 300px;{CARD}">{WORDS}</div>'
_CELLS = "<td>Departures&nbsp;and&nbsp;arrivals</td>" * 6
_BELOW = '<div style="height:2000px"></div>'

FAULTY = {
    "a wide box": ("scrolls-sideways", f'<main><p id=it style="width:1100px">{WORDS * 3}</p></main>'),
    "a wide table": ("scrolls-sideways", f"<div><table id=it><tr>{_CELLS}</table></div>"),
    "a long word": ("scrolls-sideways", f"<p id=it>{'Donaudampfschiff' * 8}</p>"),
    "a wide picture that stretches its column": (
        "scrolls-sideways",
        '<div style="display:flex"><div><p>Hello</p><img id=it src="/photo.png" width="900"></div></div>',
    ),
    "a page that overflows to the left": (
        "scrolls-sideways",
        f'<style>html{{direction:rtl}}</style><p id=it style="width:900px;{CARD}">{WORDS}</p>',
    ),
    "generated content that sticks out": (
        "scrolls-sideways",
        "<style>#it::after{content:'';display:block;width:800px;height:20px;background:red}</style>"
        "<div><h1 id=it>Prices</h1></div>",
    ),
    "a wide empty margin": ("scrolls-to-nothing", '<p>Hello</p><div id=it style="width:900px;height:9px"></div>'),
    "a line cut in half": ("cut-off", f'<div style="height:30px;overflow:hidden"><span id=it>{WORDS * 2}</span></div>'),
    "whole lines hidden": ("cut-off", f'<p id=it style="height:40px;overflow:hidden">{WORDS * 3}</p>'),
    "a line cut at its end": ("cut-off", f'<p id=it style="width:150px;overflow:hidden;white-space:nowrap">{WORDS}</p>'),
    "words cut by the window": (
        "cut-off",
        f'<style>html{{overflow-x:hidden}}</style><p id=it style="white-space:nowrap">{WORDS}</p>',
    ),
    "words beyond the left edge": ("cut-off", f'<p id=it style="margin-left:-60px">{WORDS}</p>'),
    "a button cut by its card": (
        "cut-off",
        f'<div style="height:45px;overflow:hidden;{CARD}"><div style="height:35px">Book</div>'
        '<input id=it type=submit value="Pay now" style="height:40px"></div>',
    ),
    "a link wrapped out of its bar": (
        "cut-off",
        '<nav style="height:20px;overflow:hidden;background:#dde"><a style="float:left;width:300px">Home</a>'
        '<a id=it style="float:left;width:200px">Tickets</a></nav>',
    ),
    "a cut far down a pane": (
        "cut-off",
        f'<div style="height:150px;overflow:auto">{_BELOW}<p id=it style="height:30px;overflow:hidden">{WORDS * 2}</p></div>',
    ),
    "a cut in a shadow root": (
        "cut-off",
        f'<div><template shadowrootmode=open><p id=it style="height:30px;overflow:hidden">{WORDS * 2}</p></template></div>',
    ),
    "a cut under a cookie banner": (
        "cut-off",
        f'<p id=it style="height:30px;overflow:hidden">{WORDS * 2}</p>'
        f'<div style="position:fixed;inset:0 0 auto;height:200px;{CARD}">We use cookies.</div>',
    ),
    "words below their card": ("spills-out", f'<div style="height:20px;{CARD}"><p id=it>{WORDS * 2}</p></div>'),
    "a label wider than its button": (
        "spills-out",
        '<button id=it style="width:60px;white-space:nowrap">Reserve your seats</button>',
    ),
    "a field wider than its card": ("spills-out", f'<form style="width:150px;{CARD}"><input id=it style="width:260px"></form>'),
    "words on words": (
        "overlaps",
        f'<p>{WORDS}</p><h2 id=it style="position:absolute;top:5px;margin:0">Summer offers</h2>',
    ),
    "words that run into the next paragraph": ("overlaps", f'<p style="height:20px">{WORDS * 2}</p><p id=it>Other {WORDS}</p>'),
    "a menu on the logo": (
        "overlaps",
        f'<header>{LOGO}<nav style="position:absolute;left:50px;top:25px"><a id=it>Timetable</a> <a>Tickets</a></nav></header>',
    ),
    "a menu on the title of a fixed header": (
        "overlaps",
        f'<header style="position:fixed;inset:0 0 auto;height:90px;{CARD}"><b>Alpine Railway</b>'
        f'<a id=it style="position:absolute;left:60px">Timetable</a></header>{_BELOW}',
    ),
    "cards on each other": (
        "overlaps",
        f'<div style="display:grid;grid-template-columns:150px 150px"><div style="width:180px;height:90px;{CARD}">One</div>'
        f'<div id=it style="height:90px;margin-top:30px;{CARD};background:#edd;text-align:right">Two</div></div>',
    ),
    "words under a box": (
        "covered",
        f'<p id=it>{WORDS}</p><div style="position:absolute;top:0;left:90px;width:150px;height:90px;background:teal"></div>',
    ),
    "a button under a box": (
        "covered",
        '<p>Your seats</p><button id=it>Pay now</button>'
        '<div style="position:absolute;top:45px;left:0;width:200px;height:90px;background:teal"></div>',
    ),
    "a heading under the fixed header": (
        "covered",
        f'<header style="position:fixed;inset:0 0 auto;height:70px;background:teal"></header><h1 id=it>Prices</h1><p style="margin-top:90px">{WORDS}</p>{_BELOW}',
    ),
    "words under a fixed sidebar": (
        "covered",
        f'<nav style="position:fixed;inset:0 auto 0 0;width:90px;background:teal"></nav><p id=it>{WORDS}</p>',
    ),
    "a label cut by its button": ("cut-off", '<p>Hello</p><input id=it type=submit value="Reserve your seats" style="width:70px">'),
    "dark words on a dark shape": (
        "faint-text",
        '<div style="position:absolute;z-index:-1;inset:0 0 auto;height:90px;background:#111"></div><p id=it>Your seats</p>',
    ),
    "a value in a field that is too low": ("cut-off", '<p>Hello</p><input id=it value="Alder Bridge" style="height:9px;font-size:24px;padding:0">'),
    "a label on its field's value": (
        "overlaps",
        '<div style="position:relative"><input value="Alder Bridge" style="padding:9px;font:inherit">'
        '<label id=it style="position:absolute;left:11px;top:11px">Your station</label></div>',
    ),
    "a pale value": ("faint-text", '<p>Hello</p><input id=it value="Alder Bridge" style="color:#eee">'),
    "labels of a chart on each other": ("overlaps", '<svg><text y="50">January</text><text id=it x="25" y="50">February</text></svg>'),
    "a label cut by its chart": ("cut-off", '<p>Hello</p><svg width="200"><text id=it x="120" y="50">Passengers in summer</text></svg>'),
    "lines on each other": ("lines-overlap", f'<p id=it style="line-height:7px">{WORDS}</p>'),
    "a dialog taller than the window": (
        "cut-off",
        f'<div role=dialog style="position:fixed;top:40px;{CARD}"><p>{WORDS}</p><div style="height:650px"></div><a id=it>Accept</a></div>',
    ),
    "links beyond the end of a fixed bar": (
        "cut-off",
        f'<p>Hello</p><nav style="position:fixed;inset:auto 0 0;{CARD};display:flex;gap:400px"><a>Home</a><a id=it>Tickets</a></nav>',
    ),
    "a last line under a fixed bar": (
        "covered",
        f'{_BELOW}<a id=it>Imprint</a><nav style="position:fixed;inset:auto 0 0;height:40px;{CARD}">Home</nav>',
    ),
    "white words on a white picture": ("faint-text", '<p>Hello</p><div style="background:url(/white.png);color:white"><h2 id=it>Welcome</h2></div>'),
    "a logo cut by the window": ("cut-off", '<p>Partners</p><img id=it src="/photo.png" width="120" style="margin-left:-40px">'),
    "white links that have left their dark bar": (
        "faint-text",
        '<nav style="height:40px;background:#111;color:white"><div style="height:50px">Alpine</div><a id=it>Tickets</a></nav>',
    ),
    "a button beyond the window's edge": (
        "cut-off",
        '<style>html{overflow-x:hidden}</style><p style="display:flex;gap:420px">Seats<input id=it type=checkbox></p>',
    ),
    "a cut in a narrow card that has a hover effect, on a page with a pager": (
        "cut-off",
        f'<div class="narrow" style="width:90px;overflow:hidden;white-space:nowrap;transition:all 1s"><b id=it>{WORDS}</b></div>{_BELOW}<a>Next</a>',
    ),
    "pale words": ("faint-text", f'<h1>Prices</h1><p id=it style="color:#f2f2f2">{WORDS}</p>'),
    "dark words on a dark card": ("faint-text", '<p id=it style="background:#111;color:#222">Your seats</p>'),
    "white words whose backdrop is missing": (
        "faint-text",
        '<p>Hello</p><div style="background:url(/gone.png);color:white"><h2 id=it>Welcome</h2></div>',
    ),
    "a missing image": ("broken-image", '<p>Hello</p><img id=it src="/gone.png" alt="Lake" width="200" height="90">'),
    "a squashed image": ("stretched-image", '<img id=it src="/photo.png" width="360" height="90">'),
    "a character that no font has": ("no-glyph", "<p id=it>Search \U0010fabc</p>"),
    "an icon that no font has": (
        "no-glyph",
        "<style>#it::before{content:'\\10fabc'}</style><p>Search <span id=it></span></p>",
    ),
}  # fmt: skip

SOUND = {
    "a fixed backdrop that is wider than the window": (
        f'<img src="/photo.png" alt="" style="position:fixed;inset:0;width:540px;z-index:-1"><p style="margin-top:400px">{WORDS}</p>'
    ),
    "an ellipsis": f'<p style="overflow:hidden;white-space:nowrap;text-overflow:ellipsis"><a>{WORDS}</a></p>',
    "a line clamp": f'<p style="display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden">{WORDS * 4}</p>',
    "a scrolling table": f'<div style="overflow-x:auto;{CARD}"><table><tr>{_CELLS}</table></div>',
    "a scrolling box of words": f'<div style="overflow:auto;height:50px">{WORDS * 5}</div><p>{WORDS}</p>',
    "a carousel by its name": f'<div class="carousel" style="overflow:hidden;display:flex">{_SLIDE * 4}</div>',
    "a carousel that has moved": f'<div style="overflow:hidden"><div style="display:flex;translate:-200px">{_SLIDE * 4}</div></div>',
    "a carousel with arrows": f'<div><div style="overflow:hidden;display:flex">{_SLIDE * 4}</div><button>&lsaquo;</button><button>&rsaquo;</button></div>',
    "a carousel of whole slides": '<div style="overflow:hidden;width:320px"><div style="display:flex">'
    + _SLIDE * 3 + "</div></div>",
    "slides on each other": '<div style="position:relative;height:150px">'
    + "".join(f'<div style="position:absolute;inset:0;{CARD}">{n}. {WORDS}</div>' for n in "ABC") + "</div>",
    "a ticker": "<style>@keyframes t{to{translate:-50%}}</style>"
    f'<div style="overflow:hidden"><p style="white-space:nowrap;animation:t 9s infinite">{WORDS * 2}</p></div>',
    "a teaser that fades out": f'<div style="position:relative;height:70px;overflow:hidden">{WORDS * 4}'
    '<div style="position:absolute;inset:20px 0 0;background:linear-gradient(#fff0,#fff)"></div></div>',
    "a teaser with a button": f'<div style="height:50px;overflow:hidden">{WORDS * 4}</div><button>Read more</button>',
    "a closed drawer": f'<p>{WORDS}</p><nav style="position:fixed;top:0;left:100%;width:250px;height:100%;{CARD}">{WORDS}</nav>'
    f'<nav style="position:absolute;top:0;left:0;width:250px;translate:-100%;{CARD}">{WORDS}</nav>',
    "a closed accordion": f'<h2>Questions</h2><div style="max-height:0;overflow:hidden">{WORDS}</div><details><summary>More</summary>{WORDS}</details>',
    "words for screen readers": f'<p>{WORDS}</p><span style="position:absolute;top:9px;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">{WORDS}</span>'
    '<a style="position:absolute;left:-9999px">Skip to content</a><a style="position:absolute;top:-40px">Skip to the menu</a>'
    '<h1 style="text-indent:-9999px;overflow:hidden;background:teal">Alpine</h1>',
    "a caption on a photograph": f'<figure style="position:relative;margin:0">{PHOTO}'
    '<figcaption style="position:absolute;bottom:9px;left:9px;color:white">The upper lake</figcaption></figure>',
    "a caption on a background image": f'<div style="background:url(/photo.png);color:white;padding:40px">{WORDS}</div>',
    "a badge on an icon": '<p>Basket</p><button style="position:relative;width:40px;height:40px;font-size:24px">☰'
    '<span style="position:absolute;top:-8px;right:-8px;padding:3px 6px;border-radius:12px;background:red;color:white;font-size:14px">12</span></button>',
    "a sticky header": f'<header style="position:sticky;top:0;{CARD}">Alpine</header>' + f"<p>{WORDS}</p>" * 30,
    "a fixed header with room under it": f'<header style="position:fixed;inset:0 0 auto;{CARD}">Alpine</header><div style="height:50px"></div>'
    + f"<p>{WORDS}</p>" * 30,
    "a cookie banner": f"<p>{WORDS}</p>" * 30 + f'<div style="position:fixed;inset:auto 0 0;{CARD}">We use cookies. <button>OK</button></div>',
    "a cookie banner at the top": f"<p>{WORDS}</p>" * 3 + f'<div style="position:fixed;inset:0 0 auto;{CARD}">We use cookies. <button>OK</button></div>',
    "a dialog": f"<p>{WORDS}</p>" * 20 + f'<div role=dialog style="position:absolute;top:90px;left:40px;width:200px;{CARD}">Join us</div>',
    "a label and a button in a field": '<div style="position:relative"><input style="width:300px;height:40px">'
    '<label style="position:absolute;left:9px;top:12px">Email</label><button style="position:absolute;left:250px;top:9px">Go</button></div>',
    "a card that is pulled over the hero": f'{PHOTO}<div style="position:relative;margin:-40px 20px 0;{CARD}">{WORDS}</div>',
    "a ribbon that sticks out of its card": f'<div style="position:relative;margin:30px;{CARD}"><b style="position:absolute;top:-14px">Best value</b><p>{WORDS}</p></div>',
    "a heading with tight lines": '<h1 style="line-height:.9;font-size:48px">Ride to<br><em>the summit</em><br>by night</h1>',
    "a watermark": f'<b style="position:absolute;font-size:120px;color:#f2f2f2;z-index:-1">01</b><p>{WORDS}</p>',
    "words in a gradient": '<h1 style="background:linear-gradient(red,blue);background-clip:text;color:transparent">Prices</h1>',
    "white words with a shadow": '<h2 style="color:white;text-shadow:0 0 3px black">Prices</h2>',
    "white words on a shape behind them": '<div style="position:absolute;z-index:-1;width:300px;height:90px;background:teal"></div><p style="color:white">Prices</p>',
    "a cropped photograph": '<img src="/photo.png" width="360" height="90" style="object-fit:cover">'
    f'<div style="width:150px;height:90px;overflow:hidden">{PHOTO}</div>',
    "a drawing that keeps its proportions": '<p>Hello</p><img width="100" height="200" src="data:image/svg+xml,'
    "%3Csvg xmlns='http://www.w3.org/2000/svg' width='90' height='30' viewBox='0 0 9 3'%3E%3Cpath d='M0 0h9L4 3z'/%3E%3C/svg%3E\">",
    "a shape behind a heading": '<img src="/photo.png" width="60" style="position:absolute;z-index:-1"><h1>Our trains and trams</h1>',
    "a table whose foot follows it": f'<div><div style="overflow:auto"><table><tr>{_CELLS}</table></div>'
    f'<div><div style="overflow:hidden"><table><tr>{_CELLS}</table></div></div></div>',
    "a stack of avatars": '<div style="display:flex">' + "".join(f'<b style="width:40px;padding:10px 0;margin-right:-20px;text-align:center;position:relative;background:#dde">{x}</b>' for x in ("ABC", "DEF", "GHI")) + "</div>",
    "a switch": '<div style="position:relative;width:70px;height:24px;background:#dde">ON OFF<i style="position:absolute;inset:0 0 0 28px;background:teal"></i></div>',
    "an open tooltip": f'<p>{WORDS}</p><span style="position:relative">Price<span style="position:absolute;bottom:130%;left:0;{CARD}">Includes</span></span>',
    "a button on a block of code": f'<div style="position:relative"><pre style="overflow:auto">{WORDS}</pre><button style="position:absolute;top:0;right:0">Copy</button></div>',
    "an open drawer": f"<p>{WORDS}</p>" * 3 + '<div style="position:fixed;inset:0;background:#0008"></div>'
    f'<div style="position:fixed;inset:0 auto 0 0;width:120px;{CARD}">Home</div>',
    "a long value in a field": f'<p>Hello</p><input value="{WORDS}"><select><option>Alder Bridge</select>',
    "a page that a dialog has locked": "<style>html,body{height:100%;overflow:hidden}</style>" + f"<p>{WORDS}</p>" * 30
    + f'<div style="position:fixed;inset:0;background:#0008"><p style="{CARD}">Join us</p></div>',
    "a strip that a script scrolls": f'<div id=strip style="overflow:hidden;white-space:nowrap">{WORDS * 2}</div><script>strip.scrollLeft = 90</script>',
    "a stretched gradient": '<p>Hello</p><img src="/flat.png" width="360" height="40">',
    "words that overflow a box which is not drawn": f'<div style="height:20px">{WORDS}</div>',
}  # fmt: skip
