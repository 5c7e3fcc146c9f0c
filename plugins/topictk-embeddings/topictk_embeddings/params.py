"""The parameters of `features: embeddings`."""

import os
import re
from pathlib import Path

from pydantic import Field, ValidationInfo, field_validator

from topictk.plugin import Params

HUB_ID = r"^\w[\w.-]*/\w[\w.-]*$"


class EmbeddingsParams(Params):
    model: str | None = Field(
        None,
        min_length=1,
        description="A Hugging Face id, such as intfloat/e5-small-v2, or a folder. By default, a small "
        "model for the corpus's language.",
    )
    revision: str = Field(
        "main", pattern=r"^\w[\w-]*([./][\w-]+)*$", description="The model's branch, tag or commit."
    )
    prompt: str | None = Field(
        None, description='Text to put before every window, such as "query: ". By default, the model\'s own.'
    )
    words: float | None = Field(
        None,
        ge=0,
        lt=1,
        description="How much of two texts' similarity comes from their words, by LSA, and not from the "
        "model. By default a half, or 0 in a corpus of several languages.",
    )

    @field_validator("model", mode="before")
    @classmethod
    def _path_as_text(cls, model: object) -> object:
        return str(model.absolute()) if isinstance(model, Path) else model

    @field_validator("model")
    @classmethod
    def _from_the_configs_folder(cls, model: str | None, info: ValidationInfo) -> str | None:
        """Without a config this may be a stranger's stored run, whose paths must not even be looked at."""
        if model is None or not info.context:
            return model
        return str(folder_of(model, info.context["base"]) or model)


def folder_of(model: str, base: Path) -> Path | None:
    """The folder that `model` names, or None for a Hugging Face id. A folder that exists comes first."""
    folder = base / os.path.expanduser(model.replace("\\", "/"))  # noqa: PTH111  (Path's can raise)
    if os.path.isdir(folder):  # noqa: PTH112  (Path's can raise)
        return folder.resolve()
    if re.fullmatch(HUB_ID, model):
        return None
    raise ValueError(
        f"there is no folder {folder}, and a Hugging Face id has the form OWNER/NAME, such as "
        "sentence-transformers/all-MiniLM-L6-v2"
    )
