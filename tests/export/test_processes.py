import os
import signal
import subprocess
import sys

import pytest

from topictk.core.errors import TopictkError
from topictk.export.processes import started_pools
from topictk.export.workbook import write_workbook


def test_a_killed_process_gives_a_plain_error():
    with pytest.raises(TopictkError, match="was killed"), started_pools(lambda _: None) as pools:
        pools.processes.submit(os._exit, 1).result()


def test_a_workbook_that_cannot_be_saved_gives_the_systems_own_error(tmp_path):
    (path := tmp_path / "taken.xlsx").mkdir()
    with pytest.raises(OSError, match=r"taken\.xlsx"), started_pools(lambda _: None) as pools:
        pools.processes.submit(write_workbook, path, [("m", "t", {"a": [1, 2]})]).result()


def test_the_processes_end_when_their_parent_is_killed():
    program = """
import os, time
from topictk.export.processes import started_pools
with started_pools(lambda _: None) as pools:
    print(pools.processes.submit(os.getpid).result(), flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.wait()
        # The pipe closes only once every process that inherited it has ended.
        assert parent.communicate(timeout=30)[0] == b""


def test_ctrl_c_is_left_to_this_process():
    with started_pools(lambda processes: processes.submit(int)) as pools:
        assert pools.processes.submit(signal.raise_signal, signal.SIGINT).result() is None
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
