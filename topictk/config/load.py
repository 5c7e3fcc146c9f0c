"""From a config, a data file or a mapping to a checked experiment."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from topictk.config.corpus import HOMES, read_corpus, read_text, shape_of
from topictk.config.effects import places_of, read_effects, read_trends
from topictk.config.experiment import Experiment, ModelSpec, Selection
from topictk.config.fields import TOP
from topictk.config.grids import read_seeds
from topictk.config.models import Models, default_backends
from topictk.config.overrides import Override, overridden, read_overrides
from topictk.config.paths import (
    CONFIG_SUFFIX,
    data_stem,
    existing_file,
    located,
    matches,
    missing,
    portable,
    run_name,
)
from topictk.config.scores import Scores, default_scores
from topictk.config.yaml.nodes import Node, from_python
from topictk.config.yaml.parse import read_yaml
from topictk.config.yaml.problems import Problems
from topictk.config.yaml.validate import as_json
from topictk.core.errors import InputError
from topictk.core.needs import Shape
from topictk.registry import LocalPlugin, Registry, with_local


def load_experiment(
    source: Path | Mapping[str, Any], *, overrides: Sequence[str] = (), output: Path | None = None
) -> Experiment:
    """Check a YAML file, a mapping, or the defaults for a data file or folder. No data is read.

    Paths are relative to a YAML file, and otherwise to the current folder, as `output` always is.
    One InputError lists every fault, a line each.
    """
    problems = Problems()
    root, file = _read(source, problems)
    base = file.absolute().parent if file else Path.cwd()
    changes = read_overrides(overrides, problems)
    # The default models and scores depend on the corpus, and can be changed like written ones.
    late = [change for change in changes if change.keys[0] in ("models", "scores")]
    root = _changed(root, [change for change in changes if change not in late], problems)
    registry, plugin_files = _plugins(_section(root, "plugins"), base, problems)
    corpus_node = _section(root, "corpus").as_mapping("path")
    shape = shape_of(corpus_node, registry)
    if "effects" in root.entries:
        shape = Shape(shape.has | {"covariates"})
    root = _changed(_with_defaults(root, shape, registry), late, problems)

    given = problems.mapping(root, "the config", TOP, HOMES)
    corpus = read_corpus(corpus_node, base, registry, problems)
    text = read_text(_section(root, "text"), base, registry, problems)
    effects = read_effects(_section(root, "effects"), problems)
    trends = read_trends(_section(root, "trends"), problems)
    seeds = read_seeds(given.get("seeds"), problems)
    scores = Scores(shape, base, registry, problems)
    for node in _section(root, "scores").items:
        scores.add(node)
    select = scores.selection(given["select"]) if "select" in given else Selection()
    models = Models(shape, base, registry, problems, scores, select, len(seeds))
    for node in _section(root, "models").items:
        models.add(node)
    if not _section(root, "models").items:
        problems.add(
            _section(root, "models"), "`models` is empty. Add one, or leave it out for the defaults."
        )
    written_output = given.get("output", root.holding(f"runs/{_stem(file, corpus_node, base)}"))
    folder = output.absolute() if output else located(written_output, "output", base, problems)
    if folder and os.path.isfile(folder):  # noqa: PTH113  (unlike Path's, it never raises)
        problems.add(root if output else written_output, f"The output {folder} is a file. Name a folder.")
    large_tables = _large_tables(given.get("large_tables"), problems)
    problems.raise_any()

    assert corpus is not None and text is not None and folder is not None  # noqa: PT018
    resolved = {
        "corpus": as_json(corpus),
        "text": as_json(text),
        "models": [_as_written(model) for model in models.specs],
        "scores": [{"name": spec.score, "label": spec.label, **spec.params} for spec in scores.specs()],
        "select": asdict(select),
        **{key: as_json(given) for key, given in (("effects", effects), ("trends", trends)) if given},
        "seeds": list(seeds),
        "output": str(output or portable(written_output, base).value),
        "large_tables": large_tables,
        "plugins": [str(node.value) for node in _section(root, "plugins").items],
    }
    text = text.resolved(base)
    inputs = (*([file.absolute()] if file else []), *plugin_files, *text.files())
    specs = tuple(models.specs)
    places = places_of(_section(root, "effects"), _section(root, "trends"), _section(corpus_node, "where"))
    return Experiment(
        corpus.resolved(base),
        text,
        specs,
        scores.specs(),
        seeds,
        folder,
        registry,
        resolved,
        inputs,
        effects,
        trends,
        places,
    )


def _large_tables(node: Node | None, problems: Problems) -> str:
    if node is None or (name := problems.text(node, "large_tables")) is None:
        return "csv"
    if name not in ("csv", "parquet"):
        problems.add(node, f"`large_tables` is {node}, but should be csv or parquet.")
    elif name == "parquet" and not find_spec("pyarrow"):
        problems.add(node, "Parquet needs PyArrow: pip install 'topictk[parquet]'")
    return name


def _read(source: Path | Mapping[str, Any], problems: Problems) -> tuple[Node, Path | None]:
    """The config's tree, and its file if it has one."""
    if isinstance(source, Mapping):
        return from_python(source, "config"), None
    if not matches(str(source)):
        raise InputError(missing(source.absolute()))
    if not CONFIG_SUFFIX.search(source.name) or source.is_dir():
        return from_python({"corpus": {"path": source}}, str(source), keyed=False), None
    root = read_yaml(source, problems)
    if not isinstance(root.value, dict):
        fault = "is empty" if root.value is None else "should be `key: value` lines, with a space after `:`"
        raise InputError(f"{root.place}: The config {fault}. `topictk init DATA` writes one to start from.")
    return root, source


def _section(root: Node, key: str) -> Node:
    return root.entries.get(key, root.holding(None))


def _changed(root: Node, changes: list[Override], problems: Problems) -> Node:
    for change in changes:
        root = overridden(root, change, problems)
    return root


def _with_defaults(root: Node, shape: Shape, registry: Registry) -> Node:
    assert isinstance(root.value, dict)
    defaults = {"models": default_backends(shape), "scores": default_scores(shape, registry)}
    place = root.place.source
    absent = {
        key: from_python(names, f"{place} (default {key})", keyed=False)
        for key, names in defaults.items()
        if key not in root.entries
    }
    return root.holding(root.value | absent)


def _plugins(node: Node, base: Path, problems: Problems) -> tuple[Registry, list[Path]]:
    plugins: dict[LocalPlugin, Node] = {}
    for item in node.items:
        if item.is_scalar and not str(item.value).lower().endswith(".py"):
            problems.add(item, f"{item} is no .py file. An installed plugin is found without being listed.")
        elif path := existing_file(item, "plugins", base, problems):
            try:
                plugins.setdefault(LocalPlugin.read(path), item)
            except InputError as error:
                problems.add(item, str(error))
    registry = with_local(tuple(plugins))
    for plugin, item in plugins.items():
        for problem in registry.local_problems[plugin]:
            problems.add(item, problem)
    return registry, [Path(plugin.path) for plugin in plugins]


def _stem(file: Path | None, corpus: Node, base: Path) -> str:
    """The default run folder's name: the config's, or else the data's."""
    if file:
        return CONFIG_SUFFIX.sub("", file.name) or "run"
    datasets, paths = (
        [str(item.value) for item in _section(corpus, key).items] for key in ("dataset", "path")
    )
    return data_stem(datasets[0]) if datasets else run_name(paths, base) if paths else "run"


def _as_written(model: ModelSpec) -> dict[str, Any]:
    method = model.method
    return {
        "name": model.name,
        "backend": method.backend,
        "k": "auto" if model.ks is None else list(model.ks),
        "features": {"name": method.features, **method.feature_params},
        "params": method.params,
        "select": asdict(model.select),
    }
