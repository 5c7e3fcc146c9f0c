import runpy
import tomllib
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from tests.registry.test_registry import GOOD
from topictk import InputError, __version__
from topictk.cli.commands import app
from topictk.registry import installed, with_local


def topictk(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_the_list_has_packages_and_parameters_and_names_faults(tmp_path):
    (tmp_path / "mine.py").write_text(GOOD)
    (tmp_path / "broken.py").write_text("1 / 0")
    result = topictk("plugins", "--plugin", tmp_path / "mine.py", "--plugin", tmp_path / "broken.py")
    for part in (f"Readers from topictk {__version__}", "dimensions=100", "Backends from mine.py\n  mine "):
        assert part in result.stdout
    assert "broken.py:1: ZeroDivisionError" in result.stderr


def test_show_takes_a_local_plugin_before_or_after_it(tmp_path):
    (tmp_path / "mine.py").write_text(GOOD)
    option = ("--plugin", tmp_path / "mine.py")
    for arguments in ((*option, "show", "mine"), ("show", "mine", *option)):
        assert "from mine.py" in topictk("plugins", *arguments).stdout


def test_show_explains_parameters():
    assert "top = 20  (integer >= " in topictk("plugins", "show", "coherence").stdout
    with pytest.raises(InputError, match="Did you mean 'lda'"):
        topictk("plugins", "show", "ldaa")


@contextmanager
def found_afresh(site):
    def forget():
        installed.cache_clear()
        with_local.cache_clear()

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        forget()
        try:
            yield
        finally:
            forget()


def test_a_new_plugin_passes_its_own_tests(tmp_path):
    topictk("plugins", "new", "my-model", "--folder", tmp_path)
    package = tmp_path / "topictk-my-model"
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    # What an installer would record. Building a wheel needs the network.
    (info := package / "topictk_my_model-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    [(name, module)] = project["entry-points"]["topictk"].items()
    (info / "entry_points.txt").write_text(f"[topictk]\n{name} = {module}\n")
    with found_afresh(package):
        tests = runpy.run_path(str(package / "tests/test_topictk_my_model.py"))
        tests.pop("test_it_runs_in_an_experiment")(tmp_path)
        others = [test for name, test in tests.items() if name.startswith("test_")]
        assert [test() for test in others] == [None, None]


@pytest.mark.parametrize("name", ["../up", "My Model", "2fast", "lda", "taken"])
def test_a_bad_or_taken_name_writes_nothing(tmp_path, name):
    (tmp_path / "topictk-taken").mkdir()
    with pytest.raises(InputError):
        topictk("plugins", "new", name, "--folder", tmp_path)
    assert list(tmp_path.rglob("*")) == [tmp_path / "topictk-taken"]
