import os
import subprocess
from pathlib import Path

import pytest

# Triton reads this when a kernel is defined.
os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(scope="session")
def lab():
    return Path(os.environ["LTLSP_TEST_LAB"])


@pytest.fixture(scope="session")
def shard(lab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    subprocess.run([lab, "generate", "--out", folder, "--shards=0..1", "--pairs=40", "--seed=1"], check=True)
    return folder / "000000.pairs"
