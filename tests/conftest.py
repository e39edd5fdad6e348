import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("structdb", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("structdb")


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("STRUCTDB_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("no corpus: set STRUCTDB_CORPUS to the folder of real documents")
    return Path(folder)
