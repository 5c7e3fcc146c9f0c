"""All that a plugin imports from topictk."""

from topictk.core.backend import Backend, Setting, Size, Task
from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.core.features import Features, FeatureState, FeatureTask
from topictk.core.fit import Fit, View
from topictk.core.hooks import hookimpl
from topictk.core.metric import Metric
from topictk.core.model import ModelRecord
from topictk.core.reader import Reader
from topictk.core.score import Evidence, Score, Scored
from topictk.core.tokenizer import Tokenizer
from topictk.numerics.threads import Workers, balanced_blocks, blocks

__all__ = [
    "Backend",
    "CorpusRecord",
    "Evidence",
    "FeatureState",
    "FeatureTask",
    "Features",
    "Fit",
    "InputError",
    "Metric",
    "ModelRecord",
    "Params",
    "Reader",
    "Score",
    "Scored",
    "Setting",
    "Size",
    "Task",
    "Tokenizer",
    "View",
    "Workers",
    "balanced_blocks",
    "blocks",
    "hookimpl",
]
