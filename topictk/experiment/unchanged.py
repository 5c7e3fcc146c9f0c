"""Knowing that a finished run is as it was left, so that running it again need not read or write anything."""

import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from topictk.config.experiment import Experiment
from topictk.fitting.guards import is_built_in, plugin_errors
from topictk.numerics.threads import Workers
from topictk.store.folder import OWN_ENTRIES, inside
from topictk.store.format import DamagedError, file_sha256, read_checked_json, write_checked_json
from topictk.store.memo import digest
from topictk.store.outputs import RUN_LIST, Outputs


class Stamp:
    """A hash of all that a run is made from, and one of all that it made."""

    def __init__(self, experiment: Experiment, inputs: Iterable[Path], workers: Workers) -> None:
        """The inputs are hashed now, in case they change during the run."""
        self._folder, self._workers = experiment.output, workers
        self._path = inside(self._folder, "store", "memo", "finished.json")
        self._asked = _asked(experiment, self._checksums(inputs))

    def holds(self) -> bool:
        with suppress(DamagedError, TypeError, ValueError):
            asked, made = read_checked_json(self._path)
            return bool(asked and asked == self._asked and made == self._made())
        return False

    def write(self) -> None:
        write_checked_json(self._path, [self._asked, self._made()])

    def _made(self) -> str:
        outputs = [*OWN_ENTRIES, RUN_LIST, *Outputs.of_run(self._folder).listed.files]
        stored = (self._folder / "store").rglob("*")
        kept = (path for path in stored if path.parent != self._path.parent and path.name[0] != ".")
        return digest(self._checksums(sorted({*(self._folder / name for name in outputs), *kept})))

    def _checksums(self, paths: Iterable[Path]) -> list[tuple[str, str]]:
        files = [path for path in paths if path.is_file()]
        return list(zip(map(str, files), self._workers.map(_checksum, files), strict=True))


def _asked(experiment: Experiment, inputs: object) -> str | None:
    """None where a plugin may read what is not among the inputs."""
    registry = experiment.registry
    if not all(map(is_built_in, (*registry.readers.values(), *registry.tokenizers.values()))):
        return None
    fingerprints = []
    for method in (model.method for model in experiment.models):
        features = registry.features[method.features]
        with plugin_errors(f"The fingerprint of the features {method.features!r}"):
            fingerprints.append(features.fingerprint(features.params.model_validate(method.feature_params)))
    used = (*registry.backends.values(), *registry.scores.values(), *registry.features.values())
    versions = list(map(registry.version, (*used, *registry.metrics.values())))
    return digest(experiment.resolved, inputs, fingerprints, versions, _installation())


def _installation() -> list[int]:
    """It changes with any package. A stranger can't know it, so can't pass off their page as ours."""
    own = sorted(path for path in Path(__file__).parents[1].rglob("*.*") if "__pycache__" not in path.parts)
    return [path.stat().st_mtime_ns for path in (Path(sysconfig.get_path("purelib")), *own) if path.exists()]


def _checksum(path: Path) -> str:
    """A file that can't be read is named by whoever needs it."""
    with suppress(OSError):
        return file_sha256(path)
    return ""
