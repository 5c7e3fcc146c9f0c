"""All that a plugin imports from topictk."""

from typing import TYPE_CHECKING

from topictk.core.backend import Backend, Setting, Size, Sums, Task
from topictk.core.command import Command
from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.design import Covariates
from topictk.core.errors import InputError
from topictk.core.features import Features, FeatureState, FeatureTask
from topictk.core.fit import Fit, View
from topictk.core.hooks import hookimpl
from topictk.core.labeller import Label, Labeller, NoLabelError, Recipient, Subject
from topictk.core.metric import Metric
from topictk.core.model import ModelRecord
from topictk.core.ragged import Ragged, Texts
from topictk.core.reader import Cells, Counts, Reader, Source
from topictk.core.score import Evidence, Need, Score, Scored
from topictk.core.table import Table
from topictk.core.tokenizer import Tokenizer
from topictk.core.variable import Variable
from topictk.numerics.arrays import Array, Bools, Floats, Ints, Matrix, Sparse, frozen
from topictk.numerics.threads import Workers, balanced_blocks, blocks

if TYPE_CHECKING:
    from topictk.numerics import lanes
    from topictk.numerics.compiled import kernel
    from topictk.numerics.fold_in import fold_in

API_VERSION = 1
"""Rises when a contract changes in a way that breaks plugins. A plugin states its own as `TOPICTK_API`."""

__all__ = [
    "API_VERSION",
    "Array",
    "Backend",
    "Bools",
    "Cells",
    "Command",
    "CorpusRecord",
    "Counts",
    "Covariates",
    "Documents",
    "Evidence",
    "FeatureState",
    "FeatureTask",
    "Features",
    "Fit",
    "Floats",
    "InputError",
    "Ints",
    "Label",
    "Labeller",
    "Matrix",
    "Metric",
    "ModelRecord",
    "Need",
    "NoLabelError",
    "Params",
    "Ragged",
    "Reader",
    "Recipient",
    "Score",
    "Scored",
    "Setting",
    "Size",
    "Source",
    "Sparse",
    "Subject",
    "Sums",
    "Table",
    "Task",
    "Texts",
    "Tokenizer",
    "Variable",
    "View",
    "Workers",
    "balanced_blocks",
    "blocks",
    "fold_in",
    "frozen",
    "hookimpl",
    "kernel",
    "lanes",
]


def __getattr__(name: str) -> object:
    # Importing numba is slow, so only the plugins that ask for one of these pay for it.
    if name == "fold_in":
        from topictk.numerics.fold_in import fold_in

        return fold_in
    if name == "kernel":
        from topictk.numerics.compiled import kernel

        return kernel
    if name == "lanes":
        from topictk.numerics import lanes

        return lanes
    raise AttributeError(f"module 'topictk.plugin' has no attribute {name!r}")
