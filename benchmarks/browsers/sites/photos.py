"""Photographs from Debian's wallpapers, which sites show as /photos/0.jpg to /photos/19.jpg."""

import shutil
from pathlib import Path

import pyvips

from benchmarks.browsers.sites.builder import cache_folder, make_once, unpack_debian

_PACKAGES = ("plasma-workspace-wallpapers=4:5.27.5-2", "mate-backgrounds=1.26.0-1")
_PLASMA = "EveningGlow Path BytheWater Autumn summer_1am ColorfulCups Grey FallenLeaf Kite"
_MATE = "Garden Dune LadyBird GreenMeadow YellowFlower Storm Aqua RainDrops TwoWings FreshFlower"
_FILES = (
    *(f"wallpapers/{name}/contents/images/2560x1600.jpg" for name in _PLASMA.split()),
    *(f"backgrounds/mate/nature/{name}.jpg" for name in _MATE.split()),
    "wallpapers/OneStandsOut/contents/images/2560x1600.jpg",
)


def add_photos(out: Path) -> None:
    make_once(cache_folder() / "photos", _scale)
    shutil.copytree(cache_folder() / "photos", out / "photos")


def _scale(work: Path) -> Path:
    share = unpack_debian(work, *_PACKAGES) / "usr/share"
    (out := work / "out").mkdir()
    for number, file in enumerate(_FILES):
        pyvips.Image.thumbnail(str(share / file), 1600).jpegsave(str(out / f"{number}.jpg"), Q=80)
    return out
