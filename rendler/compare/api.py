"""The judge's common types, so that a rule needs one import for them."""

from rendler.compare.matching.item import Item
from rendler.compare.matching.outline import Outline
from rendler.compare.matching.sides import Sides
from rendler.compare.registry import Hit, Rule, Stage, check
from rendler.model.findings import Finding
from rendler.model.findings import FindingKind as Kind
from rendler.model.reasons import Change
from rendler.model.views import Box
from rendler.vdom import Rect

__all__ = [
    "Box", "Change", "Finding", "Hit", "Item", "Kind", "Outline", "Rect", "Rule", "Sides", "Stage",
    "check",
]  # fmt: skip
