"""ONNX Runtime, and the networks that come as its graphs."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from topictk.plugin import Floats, Ints

# The runtime reports its use to its maker, unless it is told not to before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime


class Network(Protocol):
    batch_tokens: int
    """The most tokens to give it at once. A longer window goes alone."""

    def __call__(self, ids: Ints) -> Floats:
        """(windows, tokens, width) from (windows, tokens). No window affects another."""


def start(graph: Path | bytes, weights: Mapping[str, Floats] | None = None) -> onnxruntime.InferenceSession:
    """A session that works on its caller's thread alone, so that the number of threads changes no bit."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4  # faults come as exceptions
    if weights:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Exported:
    """A model's own ONNX graph."""

    # A quantised graph scales a whole batch by its largest value, so that one text would affect another.
    batch_tokens = 1

    def __init__(self, graph: Path) -> None:
        self._session = start(graph)
        self._inputs = {
            given.name: np.int32 if given.type == "tensor(int32)" else np.int64
            for given in self._session.get_inputs()
        }
        outputs = {output.name for output in self._session.get_outputs()}
        self._output = min(outputs & {"last_hidden_state", "token_embeddings"}, default="")
        if not self._output:
            raise ValueError(f"{graph.name} gives neither last_hidden_state nor token_embeddings")

    def __call__(self, ids: Ints) -> Floats:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        inputs = {name: known[name].astype(kind) for name, kind in self._inputs.items() if name in known}
        return np.asarray(self._session.run([self._output], inputs)[0], np.float32)
