"""govuk-frontend ships rendered components but no pages, so these are put together from them."""

import json
import random
from pathlib import Path
from string import Template

PAGES = 30
_FRAME = ("header", "service-navigation", "phase-banner", "breadcrumbs", "footer")
_NOT_CONTENT = {*_FRAME, "cookie-banner", "exit-this-page", "skip-link"}


def write_pages(root: Path) -> None:
    examples = {
        path.parent.name: [
            each["html"] for each in json.loads(path.read_bytes())["fixtures"] if not each["hidden"]
        ]
        for path in sorted(root.glob("components/*/fixtures.json"))
    }
    content = [name for name in examples if name not in _NOT_CONTENT and examples[name]]
    template = Template(Path(__file__).with_name("govuk.html").read_text(encoding="utf-8"))
    for number in range(PAGES):
        chance = random.Random(number)
        parts = {name.replace("-", "_"): examples[name][0] for name in _FRAME}
        chosen = [chance.choice(examples[name]) for name in chance.sample(content, 8)]
        page = template.substitute(
            parts, number=number + 1, main="\n".join(chosen[:6]), aside="\n".join(chosen[6:])
        )
        (root / f"page-{number + 1}.html").write_text(page, encoding="utf-8")
