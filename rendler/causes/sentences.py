"""What a cause says."""

import re
from dataclasses import replace

from rapidfuzz.distance import Prefix

from rendler.causes.css import Block, Declaration
from rendler.causes.edits import CssEdit, MarkupEdit, Verb
from rendler.common.wording import listed, shorten
from rendler.model.causes import Support

_QUOTE = 70  # characters
_PHRASES = {
    Verb.CHANGED: "{owner} has {new}, not {old_value}",
    Verb.ADDED: "{owner} has gained {new}",
    Verb.REMOVED: "{owner} has lost {old}",
    Verb.MOVED: "{owner} has {new} at another place among the rules",
    Verb.IGNORED: "{owner} has {new}",
    Verb.HARMFUL: "{owner} has {new}",
}


def of_markup(edit: MarkupEdit, selector: str) -> str:
    form = {"class": "the class {1}", "style": "{}: {}"}.get(edit.attribute, '{}="{}"')
    new, old = (form.format(edit.name, shorten(x or "", _QUOTE)) for x in (edit.new, edit.old))
    owner = f"The style attribute of {selector}" if edit.attribute == "style" else selector
    old_value = shorten(edit.old or '""', _QUOTE)
    return _PHRASES[edit.verb].format(owner=owner, new=new, old=old, old_value=old_value)


def of_script_error(message: str, browser: str | None) -> str:
    who = f"Only in {browser}, a script" if browser else "A script"
    return f"{who} threw “{shorten(message, 2 * _QUOTE)}”"


def of_css(edit: CssEdit) -> str:
    new, old = next(iter(edit.removes), None), edit.old
    owner = _owner(new or edit.restores[0])
    if edit.verb is Verb.RETARGETED and new:
        now, was = _where_they_differ(
            *(x.prelude if x else "" for x in (edit.block, edit.old_block))
        )
        rule = shorten(new.blocks[-1].prelude, _QUOTE) if new.blocks else new.text
        if now and was:
            return f"{was} has become {now}"
        return f"{rule} is now in {now}" if now else f"{rule} is no longer in {was}"
    value, old_value = _where_they_differ(*(each.value if each else "" for each in (new, old)))
    return _PHRASES[edit.verb].format(
        owner=owner,
        new=new and replace(new, value=value).text,
        old=old and replace(old, value=old_value).text,
        old_value=old_value,
    )


def _where_they_differ(*values: str) -> list[str]:
    """Two long ones may begin alike."""
    common = Prefix.similarity(*values)
    start = common - _QUOTE // 4 if common > _QUOTE * 3 // 4 else 0
    return [shorten("…" * bool(start) + each[start:], _QUOTE) for each in values]


def _owner(declaration: Declaration) -> str:
    """Such as ".card h2 in @media (width < 600px)"."""
    preludes = (each.prelude for each in reversed(declaration.blocks) if each.key)
    firsts = (re.sub(r",(?![^(]*\)).*", ", …", x) if len(x) > _QUOTE else x for x in preludes)
    return " in ".join(shorten(each, _QUOTE) for each in firsts) or "The stylesheet"


def of_unsupported(part: Block | Declaration, first: Declaration, support: Support) -> str:
    browser = support.lacking
    if isinstance(part, Declaration):
        instead = f", and knows it only as {support.prefixed}" * bool(support.prefixed)
        return f"{browser} drops {shorten(part.text, _QUOTE)} from {_owner(first)}{instead}"
    prelude = shorten(part.prelude, _QUOTE)
    if prelude.startswith(("@media", "@supports")):
        return f"{prelude} does not hold in {browser}"
    return f"{browser} drops {prelude if prelude.startswith('@') else f'the rule for {prelude}'}"


def since(support: Support | None) -> tuple[str, ...]:
    if not (support and support.since):
        return ()
    having = [f"{name} {version}" for name, version in support.since if version]
    lacking = " or ".join(name for name, version in support.since if not version)
    clauses = [having and f"since {listed(having)}", lacking and f"not in {lacking}"]
    return (f"Supported {', and '.join(each for each in clauses if each)}",)


def short_name(browser: str) -> str:
    """Firefox 140, or WebKitGTK 2.50."""
    return re.sub(r"(\d\d+|\d\.\d+)[.\da-z]*.*", r"\1", browser, count=1)
