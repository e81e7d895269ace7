import os
import subprocess
import sys

import joblib
import pytest

from helpers import Corpus, train
from helpers.cores import cores_allowed
from helpers.kernel.threads import THREAD_SETTINGS


@pytest.mark.parametrize(
    ("limit", "cores"), [("2.0", 2), ("2.5", 2), ("0.5", 1), ("64", 8), ("", 8), ("inf", 8)]
)
def test_a_hubs_limit_is_obeyed(monkeypatch, limit, cores):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    monkeypatch.setenv("CPU_LIMIT", limit)
    assert cores_allowed() == cores


def test_the_trainer_takes_only_the_cores_allowed(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    monkeypatch.setenv("CPU_LIMIT", "3.0")
    monkeypatch.setattr("helpers.trainer.settings.LARGE", 99_999)
    corpus = Corpus.from_sentences([list("abcdefghij")] * 10_000)
    assert train(corpus, dim=2, epochs=1, progress=False).settings.threads == 3


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux has affinities")
def test_a_process_that_is_held_to_one_core_counts_one():
    code = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from helpers.cores import cores_allowed; print(cores_allowed())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"


@pytest.mark.parametrize(
    ("start", "chosen", "threads"),
    [("Shell.instance()", {}, 1), ("Shell.instance()", {"OMP_NUM_THREADS": "2"}, 3), ("", {}, 3)],
    ids=["a lesson", "the reader's own setting", "a script"],
)
def test_only_a_lesson_s_products_are_held_to_one_thread(tmp_path, start, chosen, threads):
    code = (
        "import numpy, threadpoolctl; from IPython import InteractiveShell as Shell\n"
        f"threadpoolctl.threadpool_limits(3); {start}\n"
        "import helpers.exercises, scipy.linalg\n"
        "print(max([0, *(pool['num_threads'] for pool in threadpoolctl.threadpool_info())]))"
    )
    plain = {name: value for name, value in os.environ.items() if name not in THREAD_SETTINGS}
    environment = plain | chosen | {"IPYTHONDIR": str(tmp_path)}
    most = int(subprocess.check_output([sys.executable, "-c", code], env=environment))
    if not most:
        pytest.skip("this NumPy's threads cannot be set")
    assert min(most, 3) == threads
