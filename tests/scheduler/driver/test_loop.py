import shutil
from unittest.mock import Mock

import pytest

from benchmarks.scale import phases
from benchmarks.scale.engine import Executors, IdleEngine
from benchmarks.scale.site import Answers, Site, stock_up
from rendler.common.errors import RendlerError
from rendler.store.run import Run
from rendler.store.writer import RunWriter
from rendler_executors.messages import Breakdown
from rendler_scheduler.driver.loop import Driver


@pytest.mark.slow
def test_what_a_kill_leaves_half_way_is_resumed_to_the_same_records(tmp_path):
    site, stock = Site(60), stock_up(tmp_path / "stock", 3)
    phases.run(tmp_path / "whole", stock, site, Executors(each=2), tmp_path / "half")
    shutil.copytree(stock.folder / "blobs", tmp_path / "half/blobs")
    with Run(tmp_path / "whole") as whole, RunWriter(tmp_path / "half") as half:
        assert 30 <= half.verdicts().total() < 40
        engine = IdleEngine(Answers(site, stock.sets), Executors())
        Driver(half, engine, Mock()).drive((), lambda: False)
        assert list(half.records()) == [whole.record(page) for page in whole.pages()]
        assert list(half.summaries()) == list(whole.summaries())


def test_results_that_came_with_a_breakdown_are_kept(tmp_path):
    class Breaking(IdleEngine):
        def poll(self, timeout):
            news = super().poll(timeout)
            return [*news, Breakdown("No browser.")] if news else []

    site = Site(20)
    with RunWriter.create(tmp_path, *site.start()) as run:
        driver = Driver(run, Breaking(Answers(site, []), Executors()), Mock())
        with pytest.raises(RendlerError, match="No browser"):
            driver.drive((), lambda: False)
    with Run(tmp_path) as run:
        assert [record.page.id for record in run.records() if record.crawls] == [0]
