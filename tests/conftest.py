import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from pathlib import Path

import pytest
from hypothesis import settings

from intoer_nav.vision.loading import load_models

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def models():
    return load_models()


@pytest.fixture(scope="session")
def shared():
    """The folder of real walks and other people's weights, where there is one."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real walks are not beside this checkout")
    return SHARED
