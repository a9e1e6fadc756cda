import shutil

from rendler.store.run import Run
from rendler_scheduler.driver.disk import DiskForecast
from tests.support.runs import make_run


def test_a_run_that_will_not_fit_is_foreseen_from_its_first_pages(tmp_path):
    with Run(make_run(tmp_path, [None, 0, 0])) as run:
        forecast = DiskForecast(run)
        too_many = shutil.disk_usage(tmp_path).free // 50
        assert forecast.warning(too_many) is None
        for page in range(3):
            forecast.sample(page)
        assert forecast.warning(10) is None
        assert "--keep problems" in forecast.warning(too_many)
        assert forecast.warning(too_many) is None
