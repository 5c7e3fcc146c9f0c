"""The user's own work: topics' names and choices of k. It lies outside store/, and no run discards any."""

import codecs
import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from topictk.core.errors import InputError
from topictk.core.files import replacing
from topictk.experiment.store.folder import inside

FILE = "edits.json"


class TopicName(BaseModel):
    name: str
    fit: str
    """The key of the fit. The name applies to no other."""
    topic: int
    # These say what was named, for when the fit is no longer part of the run.
    model: str
    k: int
    words: str


class Edits(BaseModel):
    format: Literal[1] = 1
    choices: dict[str, int] = {}
    """A model's name -> the k that the user chose."""
    names: list[TopicName] = []

    def names_by_fit(self) -> dict[str, dict[int, str]]:
        by_fit: dict[str, dict[int, str]] = {}
        for entry in self.names:
            by_fit.setdefault(entry.fit, {})[entry.topic] = entry.name
        return by_fit


def read_edits(folder: Path) -> Edits:
    path = inside(folder, FILE)
    if not path.is_file():
        return Edits()
    try:
        return Edits.model_validate_json(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = " ".join([*map(str, fault["loc"]), fault["msg"]])
        raise InputError(
            f"{path}, which holds your names and choices, is damaged: {cause}. Mend or move it."
        ) from None


def write_edits(folder: Path, edits: Edits) -> None:
    with replacing(inside(folder, FILE)) as partial, partial.open("w", encoding="utf-8") as file:
        file.write(edits.model_dump_json(indent=2) + "\n")
        # Unlike a fit, this can't be made again after a power cut.
        file.flush()
        os.fsync(file.fileno())
