"""What only Dask has: workers that come, go or are unfit, and its own TLS."""

import subprocess
import sys
import threading

import pytest

from tests.support.clusters import CHROMIUM, assert_whole, path_with, write_site
from tests.support.command import wait_until
from tests.support.dask import Dask
from tests.support.site import Answer, closed_port_url, page


def with_rendler(folder, source):
    folder.mkdir()
    (folder / "rendler.py").write_text(source)
    return {"PYTHONPATH": str(folder)}


def test_unfit_workers_are_left_out_and_others_come_and_go(rendler, site, tmp_path):
    """Dask's scheduler lacks Rendler too."""
    without = with_rendler(tmp_path / "without", "raise ImportError('No module named rendler')")
    with Dask(tmp_path / "dask", without) as dask:
        fit = {"PYTHONPATH": ""}
        dask.add_worker(name="bare")
        dask.add_worker(with_rendler(tmp_path / "old", "__version__ = '0.0'"), name="old")
        dask.add_worker(fit | path_with(tmp_path / "bin"), name="blind")
        dask.wait_for_workers()
        one = write_site(rendler.folder / "one", 1)
        stderr = rendler("run", one, *CHROMIUM, "--master", dask.address, status=3).stderr
        assert "Worker bare is left out: Rendler is not installed there" in stderr
        assert "Worker old is left out: It has Rendler 0.0, not" in stderr
        assert "Worker blind is left out for chromium: Chromium is not installed" in stderr
        assert stderr.splitlines()[-1].startswith("rendler: No worker can run the chromium")

        gate = threading.Event()

        def held(request):
            if "Mozilla" in request.headers["User-Agent"]:
                gate.wait(120)
            return Answer(page(request.path))

        site.routes |= {"/": held, "/a": held}
        (rendler.folder / "urls").write_text(f"{site.url}/\n{site.url}/a\n")
        doomed, _ = dask.add_worker(fit), dask.add_worker(fit)
        dask.wait_for_workers()
        options = ("--timeout", 300, "--out", "run", "--master", dask.address, *CHROMIUM)
        process = rendler.start("run", "--urls", "urls", *options)
        wait_until(lambda: {"/", "/a"} <= set(site.paths(by_crawler=False)))
        doomed.kill()
        added = dask.add_worker(fit)
        wait_until(lambda: dask.has_browser(added))
        gate.set()
        assert_whole(rendler, process, pages=2)
        wait_until(lambda: not dask.leftovers())


def test_tls_comes_from_dasks_configuration_and_an_empty_cluster_is_given_up(rendler, tmp_path):
    pem = tmp_path / "dask.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=dask"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    keys = ("CA_FILE", "SCHEDULER__CERT", "CLIENT__CERT")
    tls = {f"DASK_DISTRIBUTED__COMM__TLS__{key}": str(pem) for key in keys}
    site = write_site(rendler.folder / "site", 1)
    with Dask(tmp_path / "dask", tls, protocol="tls") as dask:
        rendler.environment |= tls
        printed = rendler("run", site, "--master", dask.address, "--offer-timeout", 1, status=3)
    assert printed.stderr.endswith("The cluster has no workers.\n")


def test_an_unreachable_dask_scheduler_ends_the_run_with_the_reason(rendler):
    rendler.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "1s"
    address = closed_port_url().removeprefix("http://")
    site = write_site(rendler.folder / "site", 1)
    printed = rendler("run", site, "--master", f"dask://{address}", status=3)
    assert printed.stderr.endswith(f"at {address} cannot be used: Connection refused.\n")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [(["--help"], 0, "Usage"), (["demo", "--master", "dask://127.0.0.1:1"], 3, "rendler[dask]")],
)
@pytest.mark.slow
def test_only_a_dask_run_needs_dask_installed(tmp_path, arguments, status, said):
    code = "import sys; sys.modules.update(dask=None, distributed=None); "
    code += "import rendler_scheduler.__main__"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == status
    assert said in done.stdout + done.stderr
