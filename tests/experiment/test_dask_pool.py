"""A real scheduler and real workers on 127.0.0.1, each in a folder of its own."""

import json
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from tests.support import TOYS, cli, planted_rows, run_in, tables_of, toy, write_experiment
from tests.text.making import make_large
from topictk.config import load_experiment
from topictk.core.errors import InputError, TopictkError
from topictk.experiment.dask_pool import Host, check_workers, cluster_pool, connected
from topictk.experiment.dask_reading import ClusterWorkers
from topictk.experiment.jobs import FitJob, JobRunner
from topictk.experiment.keys import Keys
from topictk.experiment.plan import Series
from topictk.experiment.progress import Progress
from topictk.experiment.questions import read_study
from topictk.experiment.runner import dry_run, run_experiment
from topictk.numerics.threads import Workers

distributed = pytest.importorskip("distributed")

SWEEP = toy("2..7")
SWEEP["models"] += [{"backend": name, "k": "2..4"} for name in ("kmeans", "agglomerative", "lda")]


@pytest.fixture
def start(tmp_path):
    with ExitStack() as processes:

        def started(name, *arguments, **environment):
            (tmp_path / name).mkdir()
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(command, cwd=tmp_path / name, env=os.environ | environment)
            processes.enter_context(process)
            processes.callback(process.kill)
            return process

        yield started


@pytest.fixture
def scheduler(start):
    return start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address.json")


@pytest.fixture
def client(scheduler, tmp_path):
    file = tmp_path / "scheduler" / "address.json"
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    with distributed.Client(json.loads(file.read_text())["address"]) as client:
        yield client


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def worker(start, client, name, **environment):
    return start(name, "worker", client.scheduler.address, "--nthreads", "1", "--no-nanny", **environment)


def test_a_sweep_survives_a_killed_worker_and_ends_as_on_threads(start, client, tmp_path):
    expected = tables_of(run_in(tmp_path / "threads", **SWEEP))
    doomed = worker(start, client, "doomed", TOY_AT="6", TOY_DOES="die")
    client.wait_for_workers(1, timeout=120)
    # The second worker joins only once the first has died, which is after some fits and before the rest.
    with ThreadPoolExecutor(1) as later:
        later.submit(lambda: (doomed.wait(240), worker(start, client, "late")))
        try:
            run = run_in(tmp_path / "dask", "--scheduler", client.scheduler.address, **SWEEP)
        finally:
            doomed.terminate()
    assert doomed.returncode == -9
    assert tables_of(run) == expected
    # The corpus leaves the cluster with the client.
    wait_until(lambda: "topictk" not in str(client.run(lambda dask_worker: list(dask_worker.plugins))))


def test_fits_in_blocks_end_as_on_threads_on_any_workers_and_survive_a_killed_one(start, client, tmp_path):
    models = [
        {"backend": name, "k": 3, "params": {"form": "blocks"}} for name in ("lda", "kmeans", "mixture")
    ]
    models += [{"backend": "divided", "k": [2, 4], "params": {"fail_at": 2}}]
    settings = {"plugins": [str(TOYS)], "seeds": 1, "scores": ["npmi"], "select": "npmi"}

    def outcome(name, address):
        config = write_experiment(tmp_path / name, models, planted_rows(200), **settings)
        (failure,) = run_experiment(load_experiment(config), 2, address, Progress(), lambda run: run).failures
        assert "RuntimeError: the toy broke" in failure
        files = (tmp_path / name / "run" / "store" / "fits").glob("*/*")
        return {(file.parent.name, file.name): file.read_bytes() for file in files}

    worker(start, client, "first")
    expected = outcome("threads", None)
    client.wait_for_workers(1, timeout=120)
    assert outcome("one", client.scheduler.address) == expected
    worker(start, client, "second")
    doomed = worker(start, client, "doomed", TOY_AT="4", TOY_DOES="die")
    client.wait_for_workers(3, timeout=120)
    assert outcome("three", client.scheduler.address) == expected
    assert doomed.wait(60) == -9
    wait_until(lambda: not any(client.has_what().values()))


DYING = """
import os
from topictk.plugin import Tokenizer, hookimpl

class Dying(Tokenizer):
    "Words between spaces."
    name = "dying"

    def split(self, text):
        if "DOOMED" in os.environ:
            os.kill(os.getpid(), 9)
        return text.split()

@hookimpl
def topictk_tokenizers():
    return [Dying()]
"""


def test_a_large_corpus_is_counted_as_on_threads_past_a_killed_worker(start, client, tmp_path, monkeypatch):
    make_large(monkeypatch, sample=50)
    (tmp_path / "dying.py").write_text(DYING)
    settings = {"plugins": [str(tmp_path / "dying.py")], "text": {"tokenizer": "dying", "language": "en"}}
    experiment = load_experiment(write_experiment(tmp_path, rows=planted_rows(300), **settings))
    doomed = worker(start, client, "doomed", DOOMED="")
    worker(start, client, "other")
    expected = Keys(read_study(experiment, Workers(2)), experiment.registry).corpus
    client.wait_for_workers(2, timeout=120)
    with connected(client.scheduler.address) as own:
        corpus = read_study(experiment, ClusterWorkers(1, lambda done: None, own, experiment.registry, {}))
        wait_until(lambda: not any(client.has_what().values()))
    assert doomed.wait(60) == -9
    assert Keys(corpus, experiment.registry).corpus == expected


def test_a_job_carries_no_corpus_and_a_late_worker_is_checked_too(tmp_path):
    corpus, (model,) = dry_run(load_experiment(write_experiment(tmp_path)))
    job = pickle.dumps(FitJob("kmeans", Series("all", 0), (3,)))
    sent = partial(JobRunner, {"kmeans": model.fitter}, [])
    fits = pickle.loads(Host("tcp://late", pickle.dumps(sent), {}).run(job))
    assert len(fits[3].labels) == corpus.rows
    assert b"CorpusRecord" not in job + pickle.dumps(fits)
    assert b"Params" not in pickle.dumps(sent)
    refusal = pickle.loads(Host("tcp://late", pickle.dumps(sent), {"numpy": "0.1"}).run(job))
    assert "The Dask worker tcp://late has numpy" in str(refusal)


def test_a_worker_with_other_packages_and_a_lost_scheduler_are_named(start, scheduler, client, tmp_path):
    info = tmp_path / "site" / "topictk-0.0.1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: topictk\nVersion: 0.0.1\n")
    worker(start, client, "old", PYTHONPATH=str(tmp_path / "site"))
    client.wait_for_workers(1, timeout=120)
    (address,) = client.nthreads()
    message = cli("run", write_experiment(tmp_path), "--scheduler", client.scheduler.address, status=2).err
    assert f"The Dask worker {address} has topictk 0.0.1, not" in message
    assert not (tmp_path / "run").exists()
    with pytest.raises(InputError, match=f"{address} lacks topictk-absent"):
        check_workers(client, {"topictk-absent": "1.0"})
    with connected(client.scheduler.address) as own:
        pool = cluster_pool(own, {}, [], {})
        client.close()
        scheduler.kill()
        scheduler.wait()
        with pytest.raises(TopictkError, match="can't be reached"):
            pool.slots()
