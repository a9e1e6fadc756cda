import random
import resource

import psutil
from PIL import Image

from tests.support.pictures import png
from tests.support.places import Place
from tests.support.site import Answer, page


def test_a_disk_that_takes_no_more_stops_the_run_and_blames_no_page(rendler, site):
    noise = Image.frombytes("RGB", (1200, 700), random.Random(0).randbytes(1200 * 700 * 3))
    limit = (2_000_000, resource.RLIM_INFINITY)

    def heavy(_):
        # Only now, since browsers that inherit the limit could not write their own files.
        for worker in Place.local(rendler).executors():
            worker.rlimit(psutil.RLIMIT_FSIZE, limit)
        return Answer(png(noise), type="image/png")

    site.routes |= {"/": page(links=["a"]), "/a": page('<img src="noise">'), "/noise": heavy}
    process = rendler.start(
        "run", site.url, "--out", "run", "--browser", "chromium", "--workers", 1
    )
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 3
    assert stderr.endswith("is full. Make room, then: rendler resume run\n")

    site.routes["/noise"] = Answer(png(noise), type="image/png")
    rendler("resume", "run")
    assert [line["verdict"] for line in rendler.lines()] == ["unchecked"] * 2


def test_errors_can_be_tried_again_after_an_outage(rendler, site):
    site.routes |= {"/": page(links=["a"]), "/a": Answer(status=403), "/b": page()}
    assert rendler.run(site.url, "--browser", "chromium")["/a"]["verdict"] == "error"
    site.routes["/a"] = page(links=["b"])
    site.visits.clear()
    assert "finished already" in rendler("resume", "run").stderr
    rendler("resume", "run", "--retry-errors")
    assert [line["verdict"] for line in rendler.lines()] == ["unchecked"] * 3
    assert "/" not in site.paths()
