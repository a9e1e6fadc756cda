import csv
import json

import pytest
from PIL import Image

from tests.support.command import ROOT

SAMPLES = ROOT.parent / "shared/data/pixelmatch"


@pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"pixelmatch's own fixtures are not in {SAMPLES}")
def test_the_counts_are_pixelmatchs(rendler):
    lines = (SAMPLES / "expected.tsv").read_text().splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    assert rows
    for row in rows:
        files = SAMPLES / row["image_a"], SAMPLES / row["image_b"]
        result = json.loads(
            rendler("diff", *files, "--threshold", row["threshold"], "--json").stdout
        )
        assert result["mismatched_pixels"] == int(row["mismatched_pixels"]), row


def test_diff_counts_and_draws_pixels_and_refuses_a_cut_off_file(rendler):
    image = Image.new("RGB", (100, 100), "white")
    image.save(rendler.folder / "a.png")
    image.paste("blue", (0, 0, 100, 25))
    image.save(rendler.folder / "b.png")
    result = json.loads(rendler("diff", "a.png", "b.png", "--json", "--output", "d.png").stdout)
    assert result == {"mismatched_pixels": 2500, "score": 0.75}
    assert Image.open(rendler.folder / "d.png").getpixel((5, 5)) == (255, 0, 0, 255)
    rendler("diff", "a.png", "b.png", "--check", status=1)
    rendler("diff", "a.png", "a.png", "--check")

    (rendler.folder / "b.png").write_bytes((rendler.folder / "a.png").read_bytes()[:-60])
    assert "b.png is a damaged or cut-off PNG" in rendler.refusal("diff", "a.png", "b.png")
