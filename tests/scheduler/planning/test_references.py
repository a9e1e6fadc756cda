import pytest

from rendler.common.errors import InputError
from rendler.model.plan import CrawlOptions
from rendler_scheduler.planning.references import live_mirror
from rendler_scheduler.planning.sites import Sites
from tests.support.site import page, redirect


def reference_of(path, seed, against):
    mirror = live_mirror(
        Sites(CrawlOptions()), against, {f"http://new.test{seed}": f"http://new.test{seed}"}, []
    )
    return mirror.to_reference(f"http://new.test{path}")


@pytest.mark.parametrize(
    ("seed", "base", "expected"),
    [
        ("/docs/", "", "/docs/a/b?c"),
        ("/docs/start.html", "/", "/docs/a/b?c"),
        ("/docs/", "/v1/", "/v1/a/b?c"),
        ("/docs/start.html", "/3.11", "/3.11/a/b?c"),
        ("/docs/index.html", "/v1/index.html", "/v1/a/b?c"),
        ("/docs/pricing", "/v1/pricing", "/v1/a/b?c"),
    ],
)
def test_the_base_replaces_the_origin_and_with_a_path_the_folder(site, seed, base, expected):
    assert reference_of("/docs/a/b?c", seed, site.url + base) == site.url + expected


def test_a_reference_that_has_moved_is_followed(site, other_site):
    site.routes["/latest/"] = redirect(f"{other_site.url}/v7/")
    other_site.routes["/v7/"] = page()
    assert reference_of("/a", "/", f"{site.url}/latest/") == f"{other_site.url}/v7/a"


def test_a_list_wholly_on_the_reference_has_no_subject(site):
    with pytest.raises(InputError, match="Every listed URL lies on the reference"):
        live_mirror(Sites(CrawlOptions()), site.url, {}, [f"{site.url}/a"])
