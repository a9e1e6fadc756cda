"""From edits and script errors to causes, with their places and their sentences."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rendler.browser.capture.styles import Element
from rendler.causes import compat_data, css
from rendler.causes.css import Block, Declaration
from rendler.causes.edits import CssEdit, Draft, Edit, Edits, MarkupEdit, Verb
from rendler.causes.page import StyledPage, Stylesheet
from rendler.causes.places import Place, Places
from rendler.causes.support import feature_of
from rendler.common.wording import count, listed, shorten
from rendler.compare.findings.selectors import tag_and_name
from rendler.model.approvals import group_of
from rendler.model.captures import ScriptError
from rendler.model.causes import Cause, CauseKind, Support
from rendler.model.searches import Dropped
from rendler.web import urls

_QUOTE, _KEPT = 70, 300  # characters in a sentence, and in a field
_PHRASES = {
    Verb.CHANGED: "{owner} has {new}, not {old_value}",
    Verb.ADDED: "{owner} has gained {new}",
    Verb.REMOVED: "{owner} has lost {old}",
    Verb.MOVED: "{owner} has {new} at another place among the rules",
    Verb.IGNORED: "{owner} has {new}",
    Verb.HARMFUL: "{owner} has {new}",
}


@dataclass
class Describer:
    page: StyledPage
    places: Places
    draft: Draft = field(default_factory=lambda: Draft({}))
    # Between releases:
    old_page: StyledPage | None = None
    old_declarations: Sequence[Declaration] = ()
    # Across browsers:
    browser: str = ""
    other_browser: str = ""
    dropped_by_other: Dropped = field(default_factory=dict)

    def cause(self, edits: Edits, near: Sequence[int], *, confirmed: bool) -> Cause:
        """`near` are the elements about the finding, of which a change of markup names one."""
        facts = {"confirmed": confirmed, "is_edit": self.old_page is not None}
        causes = [replace(self._of_edit(each, near), **facts) for each in edits]
        # What scripts have set beside an edit of the source is taken to follow from that.
        own = [y for x, y in zip(edits, causes, strict=True) if not self.is_scripted(x)] or causes
        more = [f"It acts together with {count(len(own) - 1, 'other edit')}"] * (len(own) > 1)
        return replace(
            own[0],
            remarks=(*own[0].remarks, *more),
            also=tuple(replace(each, group=None) for each in causes if each is not own[0]),
            group=group_of(*sorted(str(each.group) for each in own)) if confirmed else None,
        )

    def is_scripted(self, edit: Edit) -> bool:
        """Whether it is of markup that the page's HTML does not have."""
        return (
            isinstance(edit, MarkupEdit)
            and not self._place_in_markup(edit, edit.elements[0][1]).line
        )

    def _place_in_markup(self, edit: MarkupEdit, number: int) -> Place:
        word = edit.new if edit.attribute == "class" else edit.name
        return self.places.in_markup(number, edit.attribute, word or edit.attribute)

    def of_script_error(self, error: ScriptError, browser: str | None) -> Cause:
        """`browser` is the one that alone threw it."""
        message, url = error.message.removeprefix("Uncaught "), urls.canonical(error.url or "")
        place = (
            self.places.in_script(url, error.line or 1, error.column or 1) if url else Place(None)
        )
        support = compat_data.of_script_error(message, _short_name(browser)) if browser else None
        who = f"Only in {_short_name(browser)}, a script" if browser else "A script"
        cause = _at(place, CauseKind.SCRIPT, f"{who} threw “{shorten(message, 2 * _QUOTE)}”")
        return replace(
            cause, value=shorten(message, _KEPT), support=support, remarks=_since(support)
        )

    def _of_edit(self, edit: Edit, near: Sequence[int]) -> Cause:
        cause = self._of_markup(edit, near) if isinstance(edit, MarkupEdit) else self._of_css(edit)
        if edit.verb is not Verb.IGNORED:
            return cause
        own, other = _short_name(self.browser), _short_name(self.other_browser)
        what = f"{cause.what}, which {own} and {other} apply differently"
        remarks = (f"Without it, {own} shows what {other} does",)
        return replace(
            cause, kind=CauseKind.SUPPORT, what=what, remarks=remarks, support=Support(other)
        )

    def _of_css(self, edit: Edit) -> Cause:
        assert isinstance(edit, CssEdit)
        new, old = next(iter(edit.removes), None), edit.old
        own = new or edit.restores[0]
        *within, selector = [each.prelude for each in own.blocks] or [""]
        place, is_of_block = self._place(edit, own), bool(edit.block or edit.old_block)
        support = self._support(edit.block or own) if edit.verb is Verb.UNSUPPORTED else None
        sentence = _unsupported(edit.block or own, own, support) if support else _css_sentence(edit)
        values = [x.prelude if x else None for x in (edit.block, edit.old_block)]
        if not is_of_block:
            values = [x.value if x else None for x in (new, old)]
        value, old_value = (x and shorten(x, _KEPT) for x in values)
        identity = () if is_of_block else (*own.path, own.name)
        kind = CauseKind.SUPPORT if support else CauseKind.CSS
        return replace(
            _at(place, kind, sentence),
            remarks=_since(support),
            selector=shorten(selector, _KEPT) or None,
            within=tuple(shorten(each, _KEPT) for each in within),
            property=None if is_of_block and len(edit.removes) > 1 else own.name,
            value=value,
            reference_value=old_value,
            rule=css.rule_around(own, self.draft.rule_of(own)) or None,
            reference_rule=self._old_rule(edit, own),
            support=support,
            group=group_of(kind, edit.verb.name, *identity, value, old_value),
        )

    def _place(self, edit: CssEdit, own: Declaration) -> Place:
        """What is gone is placed at its rule or, if that is gone too, at the rule that follows."""
        part: Block | Declaration = edit.block or own
        if not edit.removes:
            rest = next((x for x in self.draft.rule_of(own) if x.blocks == own.blocks), None)
            if not rest and (lost := self._lost_sheet_of(own)):
                return Place(lost.url or self.page.url, is_gone=True)
            if (neighbour := rest or self.draft.neighbour_of(own)) is None:
                return Place(self.page.url, is_gone=True)
            part = neighbour.blocks[-1] if neighbour.blocks else neighbour
        elif edit.old_block and not edit.block and own.blocks:
            part = own.blocks[-1]
        return self.places.in_sheet(self.draft.sheet_of(own), part.line, part.column)

    def _lost_sheet_of(self, declaration: Declaration) -> Stylesheet | None:
        """The reference's sheet that had it, if the page has nothing of that sheet any more."""
        place = declaration.line, declaration.column, declaration.text
        left = {(x.path, x.name) for sheet in self.page.sheets for x in sheet.declarations}
        for sheet in self.old_page.sheets if self.old_page else ():
            if any((x.line, x.column, x.text) == place for x in sheet.declarations):
                return (
                    sheet if left.isdisjoint((x.path, x.name) for x in sheet.declarations) else None
                )
        return None

    def _old_rule(self, edit: CssEdit, own: Declaration) -> str | None:
        olds = self.old_declarations
        old = edit.old or next((x for x in olds if x.path == own.path), None)
        return css.rule_around(old, olds) if old else None

    def _support(self, part: Block | Declaration) -> Support:
        feature = feature_of(part)
        support = compat_data.of_css(feature, _short_name(self.other_browser))
        return replace(support, prefixed=self.dropped_by_other[feature] or None)

    def _of_markup(self, edit: MarkupEdit, near: Sequence[int]) -> Cause:
        olds = {new: old for old, new in edit.elements}
        number = next((each for each in near if each in olds), edit.elements[0][1])
        element, is_class = self.page.elements[number], edit.attribute == "class"
        place = self._place_in_markup(edit, number)
        names = element.attributes
        classes = [each for each in names.get("class", "").split() if each != edit.new]
        selector = tag_and_name(element.tag, names.get("id"), classes)
        form = "the class {1}" if is_class else "{}: {}" if edit.attribute == "style" else '{}="{}"'
        new, old = (form.format(edit.name, shorten(x or "", _QUOTE)) for x in (edit.new, edit.old))
        owner = f"The style attribute of {selector}" if edit.attribute == "style" else selector
        phrase = _PHRASES[edit.verb].format(
            owner=owner, new=new, old=old, old_value=shorten(edit.old or '""', _QUOTE)
        )
        kind = CauseKind.CSS if edit.attribute == "style" else CauseKind.HTML
        old_element = self.old_page.elements[olds[number]] if self.old_page else None
        return replace(
            _at(place, kind, phrase),
            selector=selector,
            property=edit.name,
            value=edit.new and shorten(edit.new, _KEPT),
            reference_value=edit.old and shorten(edit.old, _KEPT),
            rule=_start_tag(element),
            reference_rule=_start_tag(old_element) if old_element else None,
            group=group_of(kind, selector, edit.name, edit.new, edit.old),
        )


def _at(place: Place, kind: CauseKind, what: str) -> Cause:
    return Cause(kind, what, place.url, place.line, place.column, str(place), source=place.source)


def _css_sentence(edit: CssEdit) -> str:
    new, old = next(iter(edit.removes), None), edit.old
    owner = _owner(new or edit.restores[0])
    if edit.verb is Verb.RETARGETED and new:
        now, was = (x and shorten(x.prelude, _QUOTE) for x in (edit.block, edit.old_block))
        rule = shorten(new.blocks[-1].prelude, _QUOTE) if new.blocks else new.text
        if now and was:
            return f"{was} has become {now}"
        return f"{rule} is now in {now}" if now else f"{rule} is no longer in {was}"
    return _PHRASES[edit.verb].format(
        owner=owner,
        new=new and shorten(new.text, _QUOTE),
        old=old and shorten(old.text, _QUOTE),
        old_value=old and shorten(old.value, _QUOTE),
    )


def _owner(declaration: Declaration) -> str:
    """Such as ".card h2 in @media (width < 600px)"."""
    preludes = [shorten(each.prelude, _QUOTE) for each in reversed(declaration.blocks) if each.key]
    return " in ".join(preludes) or "The stylesheet"


def _unsupported(part: Block | Declaration, first: Declaration, support: Support) -> str:
    browser = support.lacking
    if isinstance(part, Declaration):
        instead = f", and knows it only as {support.prefixed}" * bool(support.prefixed)
        return f"{browser} drops {shorten(part.text, _QUOTE)} from {_owner(first)}{instead}"
    prelude = shorten(part.prelude, _QUOTE)
    if prelude.startswith(("@media", "@supports")):
        return f"{prelude} does not hold in {browser}"
    return f"{browser} drops {prelude if prelude.startswith('@') else f'the rule for {prelude}'}"


def _since(support: Support | None) -> tuple[str, ...]:
    if not (support and support.since):
        return ()
    having = [f"{name} {version}" for name, version in support.since if version]
    lacking = " or ".join(name for name, version in support.since if not version)
    clauses = [having and f"since {listed(having)}", lacking and f"not in {lacking}"]
    return (f"Supported {', and '.join(each for each in clauses if each)}",)


def _short_name(browser: str) -> str:
    """Firefox 140, or WebKitGTK 2.50."""
    return re.sub(r"(\d\d+|\d\.\d+)[.\da-z]*.*", r"\1", browser, count=1)


def _start_tag(element: Element) -> str:
    """An attribute a line, so that two can be compared line by line."""
    lines = (f'  {name}="{html.escape(value)}"' for name, value in element.attributes.items())
    return "\n".join([f"<{element.tag}", *(shorten(each, _KEPT) for each in lines), ">"])
