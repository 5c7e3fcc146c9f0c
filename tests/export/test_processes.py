import os
import signal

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


def test_ctrl_c_is_left_to_this_process():
    with started_pools(lambda processes: processes.submit(int)) as pools:
        assert pools.processes.submit(signal.raise_signal, signal.SIGINT).result() is None
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
