import gc
from itertools import groupby

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="thin out the tests marked as slow")
    parser.addoption("--browser", choices=["chromium", "firefox"], default="chromium")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    left_out = []
    for _, group in groupby(items, lambda item: item.function):
        cases = list(group)
        if slow := cases[0].get_closest_marker("slow"):
            spread = np.linspace(0, len(cases) - 1, slow.kwargs.get("keep", 0)).round()
            left_out += [case for index, case in enumerate(cases) if index not in spread]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that torch and the rest have imported


@pytest.fixture
def rng():
    return np.random.default_rng(0)
