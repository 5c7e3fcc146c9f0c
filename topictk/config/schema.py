"""The config's JSON Schema, for editors. It comes from the declarations that check a config.

It never refuses a valid config, so it leaves to `topictk check` what only the code can tell.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from pydantic import BaseModel, BeforeValidator, PlainValidator, WrapValidator

from topictk.config.experiment import RULES
from topictk.config.fields import MODEL, SCORE, TOP, KRange, Select
from topictk.core.component import Component
from topictk.core.effects import Effects, Trends
from topictk.ingest.settings import CorpusSettings
from topictk.registry import Registry, params_schema, summary
from topictk.text.settings import TextSettings

Schema: TypeAlias = dict[str, Any]

_NULL = {"type": "null"}
_WORD = {"type": ["string", "number", "boolean"]}
_NUMERAL = {"type": "string", "pattern": r"^\s*[-+]?[0-9_.]+([eE][-+]?[0-9]+)?\s*$"}
# A scalar is converted to the type that its key declares, so each type can be spelt in more ways.
_SPELLINGS: dict[str, Schema] = {
    "string": _WORD,
    "integer": _NUMERAL,
    "number": _NUMERAL,
    "boolean": {"type": ["string", "number"]},
}


def schema_text(registry: Registry) -> str:
    return json.dumps(config_schema(registry), indent=1)


def config_schema(registry: Registry) -> Schema:
    definitions: Schema = {}

    def declared(name: str, model: type[BaseModel], *, grids: bool = False) -> Schema:
        return _declared(name, model, definitions, grids)

    corpus, text = declared("corpus", CorpusSettings), declared("text", TextSettings)
    corpus["properties"]["format"]["anyOf"] += _names(registry.readers)["anyOf"]
    text["properties"]["tokenizer"]["anyOf"] += _names(registry.tokenizers)["anyOf"]
    rule = _any(_names(registry.scores, *RULES), declared("select", Select))
    one_k = _any(
        {"type": "integer", "minimum": 1},
        {"type": "string", "pattern": r"^([0-9]+(\s*\.\.\s*[0-9]+)?|auto)$"},
        declared("k", KRange),
    )
    features = _by_name(
        _names(registry.features),
        {name: declared(f"features.{name}", f.params, grids=True) for name, f in registry.features.items()},
        {"name": "The features, as `topictk plugins` lists them."},
    )
    definitions["features"] = _any(features, _grid({"$ref": "#/$defs/features"}))
    score = _by_name(
        _names(registry.scores),
        {name: declared(f"scores.{name}", score.params) for name, score in registry.scores.items()},
        SCORE,
    )
    model = _mapping(
        MODEL,
        backend=_names(registry.backends),
        name=_WORD,
        k=_one_or_more(one_k),
        features={"$ref": "#/$defs/features"},
        params={"type": "object"},
        select=rule,
    )
    model["required"] = ["backend"]
    model["allOf"] = []
    for name, backend in registry.backends.items():
        own = {"$ref": f"#/$defs/backends.{name}"}
        params = declared(f"backends.{name}", backend.params, grids=True)
        definitions[f"backends.{name}"] = _any(params, _grid(own), _NULL)
        model["allOf"].append(_when("backend", name, {"properties": {"params": own}}))
    config = _mapping(
        TOP,
        corpus=_any(corpus, _one_or_more(_WORD)),
        text=text,
        models=_one_or_more(_any(_names(registry.backends), model)),
        scores=_one_or_more(score),
        select=rule,
        effects=_any(declared("effects", Effects), _one_or_more({})),
        trends=declared("trends", Trends),
        seeds=_one_or_more(_any({"type": "integer", "minimum": 0}, _NUMERAL)),
        output=_WORD,
        large_tables={"enum": ["csv", "parquet"]},
        plugins=_one_or_more({"type": "string"}),
    )
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A topictk experiment"}
    return {**head, **config, "required": ["corpus"], "$defs": definitions}


def _any(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def _one_or_more(item: Schema) -> Schema:
    return _any(item, {"type": "array", "items": item})


def _grid(item: Schema) -> Schema:
    options = {"type": "array", "minItems": 1, "items": item, "description": "A model for each of these."}
    return {"type": "object", "properties": {"grid": options}, "required": ["grid"], "maxProperties": 1}


def _when(key: str, value: str, then: Schema) -> Schema:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then}


def _mapping(descriptions: Mapping[str, str], **values: Schema) -> Schema:
    properties = {
        key: {"description": text, **_any(values[key], _NULL)} for key, text in descriptions.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _names(catalogue: Mapping[str, Component], *more: str) -> Schema:
    """The known names, for completion, and any other, since a config's own plugins may add it."""
    known = [{"const": name, "description": summary(component)} for name, component in catalogue.items()]
    return _any(*known, *({"const": name} for name in more), _WORD)


def _by_name(names: Schema, params: Mapping[str, Schema], own: Mapping[str, str]) -> Schema:
    """A name, or a mapping of `name` and that component's parameters."""
    keys: Schema = {key: {"description": text} for key, text in own.items()}
    cases = [
        _when("name", name, {**schema, "properties": schema.get("properties", {}) | keys})
        for name, schema in params.items()
    ]
    offered = keys | {"name": keys["name"] | _any(names, _grid({}), _NULL)}
    return _any(names, {"type": "object", "properties": offered, "allOf": cases})


def _declared(name: str, model: type[BaseModel], definitions: Schema, grids: bool) -> Schema:
    schema = params_schema(model, f"#/$defs/{name}.{{model}}")
    for inner, definition in schema.pop("$defs", {}).items():
        definitions[f"{name}.{inner}"] = _loosened(definition, grids)
    schema = _loosened(schema, grids)
    for key in _converted(model):
        schema.get("properties", {}).get(key, {}).get("anyOf", []).append({})
    return schema


def _converted(model: type[BaseModel]) -> Iterable[str]:
    """The keys whose own validators see the raw value, and so may take more than their type says."""
    validators = model.__pydantic_decorators__.field_validators.values()
    early = {key for each in validators if each.info.mode != "after" for key in each.info.fields}
    for key, field in model.model_fields.items():
        raw = any(
            isinstance(item, BeforeValidator | PlainValidator | WrapValidator) for item in field.metadata
        )
        if raw or key in early or "*" in early:
            yield field.alias or key


def _loosened(schema: Schema, grids: bool) -> Schema:
    """With the other spellings of each scalar, and where `grids`, a grid in place of each value."""

    def value(inner: Schema) -> Schema:
        about = {key: inner[key] for key in ("description", "default") if key in inner}
        plain = _loosened({key: item for key, item in inner.items() if key not in about}, grids)
        return about | _any(plain, _NULL, *([_grid(_any(plain, _grid({})))] if grids else []))

    result = {key: item for key, item in schema.items() if key not in ("title", "discriminator", "oneOf")}
    if "properties" in schema:
        result["properties"] = {key: value(inner) for key, inner in schema["properties"].items()}
    if isinstance(schema.get("additionalProperties"), dict):
        result["additionalProperties"] = value(schema["additionalProperties"])
    if isinstance(schema.get("items"), dict):
        result["items"] = _loosened(schema["items"], False)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        result["anyOf"] = [_loosened(option, grids) for option in options]
    if schema.get("type") in _SPELLINGS and not {"enum", "const"} & schema.keys():
        return _any(result, _SPELLINGS[schema["type"]])
    return result
