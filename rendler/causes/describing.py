"""From edits and script errors to causes, with their places and their sentences."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rendler.browser.capture.styles import Element
from rendler.causes import compat_data, css, sentences
from rendler.causes.css import Block, Declaration
from rendler.causes.edits import CssEdit, Draft, Edit, Edits, MarkupEdit, Verb
from rendler.causes.page import StyledPage, Stylesheet
from rendler.causes.places import Place, Places
from rendler.causes.support import feature_of
from rendler.common.wording import count, shorten
from rendler.compare.findings.selectors import tag_and_name
from rendler.model.approvals import group_of
from rendler.model.captures import ScriptError
from rendler.model.causes import Cause, CauseKind, Support
from rendler.model.searches import Dropped
from rendler.web import urls

_KEPT = 300  # characters of a field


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
        line, column = error.line or 1, error.column or 1
        place = self.places.in_script(url, line, column) if url else Place(None)
        browser = browser and sentences.short_name(browser)
        support = compat_data.of_script_error(message, browser) if browser else None
        cause = _at(place, CauseKind.SCRIPT, sentences.of_script_error(message, browser))
        return replace(
            cause, value=shorten(message, _KEPT), support=support, remarks=sentences.since(support)
        )

    def _of_edit(self, edit: Edit, near: Sequence[int]) -> Cause:
        cause = self._of_markup(edit, near) if isinstance(edit, MarkupEdit) else self._of_css(edit)
        if edit.verb is not Verb.IGNORED:
            return cause
        own, other = sentences.short_name(self.browser), sentences.short_name(self.other_browser)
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
        sentence = (
            sentences.of_unsupported(edit.block or own, own, support)
            if support
            else sentences.of_css(edit)
        )
        values = [x.prelude if x else None for x in (edit.block, edit.old_block)]
        if not is_of_block:
            values = [x.value if x else None for x in (new, old)]
        value, old_value = (x and shorten(x, _KEPT) for x in values)
        identity = () if is_of_block else (*own.path, own.name)
        kind = CauseKind.SUPPORT if support else CauseKind.CSS
        return replace(
            _at(place, kind, sentence),
            remarks=sentences.since(support),
            selector=shorten(selector, _KEPT) or None,
            within=tuple(shorten(each, _KEPT) for each in within),
            property=None if is_of_block and len(edit.removes) > 1 else own.name,
            value=value,
            reference_value=old_value,
            rule=css.rule_around(own, self.draft.rule_of(own)) or None,
            reference_rule=self._old_rule(edit, own),
            support=support,
            group=group_of(kind, edit.verb.name, *identity, *values),
        )

    def _place(self, edit: CssEdit, own: Declaration) -> Place:
        if not edit.removes:
            return self._place_of_lost(own)
        is_unwrapped = edit.old_block and not edit.block and own.blocks
        part = own.blocks[-1] if is_unwrapped else edit.block or own
        return self.places.in_sheet(self.draft.sheet_of(own), part.line, part.column)

    def _place_of_lost(self, lost: Declaration) -> Place:
        """At its rule or, if that is gone too, at the rule that follows."""
        rest = next((x for x in self.draft.rule_of(lost) if x.blocks == lost.blocks), None)
        for number, sheet in enumerate(() if rest else self.page.sheets):
            if block := css.empty_rules(sheet.text or "").get(lost.path):
                return self.places.in_sheet(number, block.line, block.column)
        if not rest and (gone := self._lost_sheet_of(lost)):
            return Place(gone.url or self.page.url, is_gone=True)
        if (neighbour := rest or self.draft.neighbour_of(lost)) is None:
            return Place(self.page.url, is_gone=True)
        part = neighbour.blocks[-1] if neighbour.blocks else neighbour
        return self.places.in_sheet(self.draft.sheet_of(lost), part.line, part.column)

    def _lost_sheet_of(self, declaration: Declaration) -> Stylesheet | None:
        """The reference's sheet that had it, if the page has nothing of that sheet any more."""
        place = declaration.line, declaration.column, declaration.text
        left = {(x.path, x.name) for sheet in self.page.sheets for x in sheet.declarations}
        for sheet in self.old_page.sheets if self.old_page else ():
            has_it = any((x.line, x.column, x.text) == place for x in sheet.declarations)
            if has_it and left.isdisjoint((x.path, x.name) for x in sheet.declarations):
                return sheet
        return None

    def _old_rule(self, edit: CssEdit, own: Declaration) -> str | None:
        olds = self.old_declarations
        old = edit.old or next((x for x in olds if x.path == own.path), None)
        return css.rule_around(old, olds) if old else None

    def _support(self, part: Block | Declaration) -> Support:
        feature = feature_of(part)
        support = compat_data.of_css(feature, sentences.short_name(self.other_browser))
        return replace(support, prefixed=self.dropped_by_other[feature] or None)

    def _of_markup(self, edit: MarkupEdit, near: Sequence[int]) -> Cause:
        olds = {new: old for old, new in edit.elements}
        number = next((each for each in near if each in olds), edit.elements[0][1])
        element = self.page.elements[number]
        place = self._place_in_markup(edit, number)
        names = element.attributes
        classes = [each for each in names.get("class", "").split() if each != edit.new]
        selector = tag_and_name(element.tag, names.get("id"), classes)
        kind = CauseKind.CSS if edit.attribute == "style" else CauseKind.HTML
        old_element = self.old_page.elements[olds[number]] if self.old_page else None
        return replace(
            _at(place, kind, sentences.of_markup(edit, selector)),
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


def _start_tag(element: Element) -> str:
    """An attribute a line, so that two can be compared line by line."""
    lines = (f'  {name}="{html.escape(value)}"' for name, value in element.attributes.items())
    return "\n".join([f"<{element.tag}", *(shorten(each, _KEPT) for each in lines), ">"])
