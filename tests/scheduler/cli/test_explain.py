"""`rendler explain`."""

import secrets

from tests.support.site import page


def test_it_says_what_fired_and_what_was_let_pass(rendler, site, other_site):
    for each, colour in ((site, "black"), (other_site, "#c00")):
        body = f"<h1 style='color: {colour}'>Prices &#x202e;</h1><p id=id>Request %s</p>"
        each.routes["/"] = lambda _, body=body: page(body % secrets.token_hex(4))
    rendler.run(other_site.url, "--against", site.url, "--browser", "chromium")
    (finding,) = rendler.lines()[0]["comparisons"][0]["findings"]
    assert finding["rule"] == "text-colour"
    assert finding["changes"] == [
        {"property": "color", "reference": "#000000", "subject": "#cc0000"}
    ]

    fired, _, let_pass = rendler("explain", "run", "/").stdout.partition("Let pass")
    assert "text-colour" in fired
    assert "body > h1  color: #000000 → #cc0000" in fired
    assert "\u202e" not in fired
    assert "noise  It changes" in let_pass
    assert "p#id  words: Request " in let_pass
    assert "has no page" in rendler.refusal("explain", "run", "/other")
