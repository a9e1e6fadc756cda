"""Another tool's screenshots as the two sides."""

from PIL import Image

from tests.support.command import verdicts


def save(path, mode="RGB", spot=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    image = Image.new("RGB", (300, 200), "white")
    image.paste("black", (20, 20, 280, 40))
    if spot:
        image.paste(spot, (100, 100, 140, 130))
    image.convert(mode).save(path, "png")


def test_two_folders_of_pngs_are_paired_by_name(rendler):
    old, new = rendler.folder / "old", rendler.folder / "new"
    for name in ("same.png", "shop/cart #1.PNG", "gone.png", "damaged.png", "grey.png"):
        save(old / name)
    save(new / "same.png")
    save(new / "shop/cart #1.PNG", spot="red")
    save(new / "grey.png", "L")
    save(new / "added.png")
    (new / "damaged.png").write_bytes((old / "damaged.png").read_bytes()[:-60])
    (new / "._same.png").write_bytes(b"from macOS")

    lines = rendler.run("new", "--against", "old", "--check", status=1)
    assert verdicts(lines) == {
        "/added.png": "differ",
        "/damaged.png": "error",
        "/gone.png": "differ",
        "/grey.png": "match",
        "/same.png": "match",
        "/shop/cart%20%231.PNG": "differ",
    }
    kinds = [lines[path]["findings"][0]["kind"] for path in ("/added.png", "/gone.png")]
    assert kinds == ["new-page", "missing-page"]
    assert "  new-page     This page is new." in rendler.printed.stdout  # As wide as missing-page
    x, y, width, height = lines["/shop/cart%20%231.PNG"]["findings"][0]["subject_box"]
    assert x <= 120 < x + width < 160
    assert y <= 115 < y + height < 150
    rendler("export", "run", "--format", "html", "--output", "report.html")
    assert "rendler run NEW --against OLD" in rendler.refusal("run", "new")
