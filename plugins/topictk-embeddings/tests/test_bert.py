"""The graph that is built from plain weights, against the formulas in NumPy."""

import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from topictk.plugin import Workers

WIDTH, HEADS, LAYERS, EPSILON = 16, 2, 2, 1e-3
BFLOAT16 = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)


def write_bert(toy, model_type="bert", stem="", dtype=np.float32):
    shapes = {
        "embeddings.word_embeddings.weight": (len(toy.words), WIDTH),
        "embeddings.position_embeddings.weight": (12, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    parts = {"embeddings.LayerNorm": (WIDTH,)}
    for at in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{at}.attention.{part}"] = (WIDTH, WIDTH)
        parts |= {f"{at}.intermediate.dense": (32, WIDTH), f"{at}.output.dense": (WIDTH, 32)}
        parts |= {f"{at}.attention.output.LayerNorm": (WIDTH,), f"{at}.output.LayerNorm": (WIDTH,)}
    for part, shape in parts.items():
        shapes |= {f"{part}.weight": shape, f"{part}.bias": shape[:1]}
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.6, shape).astype(dtype) for name, shape in shapes.items()}
    save_file({stem + name: array for name, array in weights.items()}, toy.folder / "model.safetensors")
    sizes = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "max_position_embeddings": 12}
    toy.write("config.json", {"model_type": model_type, "layer_norm_eps": EPSILON, **sizes})
    return {name: array.astype(float) for name, array in weights.items()}


def forward(weights, ids, first_position):
    def linear(x, at):
        return x @ weights[f"{at}.weight"].T + weights[f"{at}.bias"]

    def norm(x, at):
        standard = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + EPSILON)
        return standard * weights[f"{at}.LayerNorm.weight"] + weights[f"{at}.LayerNorm.bias"]

    rows = {"word": ids, "position": first_position + np.arange(len(ids)), "token_type": 0}
    x = norm(sum(weights[f"embeddings.{kind}_embeddings.weight"][rows[kind]] for kind in rows), "embeddings")
    for at in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        split = [np.hsplit(linear(x, f"{at}.attention.self.{p}"), HEADS) for p in ("query", "key", "value")]
        heads = [
            softmax(q @ k.T / np.sqrt(WIDTH / HEADS), axis=1) @ v for q, k, v in zip(*split, strict=True)
        ]
        x = norm(x + linear(np.hstack(heads), f"{at}.attention.output.dense"), f"{at}.attention.output")
        wide = linear(x, f"{at}.intermediate.dense")
        x = norm(x + linear(wide * (1 + erf(wide / np.sqrt(2))) / 2, f"{at}.output.dense"), f"{at}.output")
    return x


@pytest.mark.parametrize(
    ("model_type", "stem", "dtype", "first_position"),
    [
        ("bert", "", np.float32, 0),
        ("bert", "bert.", np.float16, 0),
        ("roberta", "", BFLOAT16, 2),
        ("xlm-roberta", "", np.float32, 2),
    ],
)
def test_the_network_follows_the_formulas(toy, embed, model_type, stem, dtype, first_position):
    weights, texts = write_bert(toy, model_type, stem, dtype), ["ship the barn", "chord wave choir", "sail"]
    states = [forward(weights, toy.ids(f"[CLS] {text} [SEP]"), first_position) for text in texts]
    expected = [toy.unit(state.mean(axis=0)) for state in states]
    np.testing.assert_allclose(embed(texts, toy.folder), expected, atol=1e-5)


def test_batches_and_threads_change_no_bit(toy, embed, texts):
    write_bert(toy)
    alone = [embed([text], toy.folder)[0] for text in texts[:6]]
    np.testing.assert_array_equal(embed(texts, toy.folder, Workers(3))[:6], alone)


@pytest.mark.parametrize(
    "unusual",
    [{"hidden_act": "relu"}, {"position_embedding_type": "alibi"}, {"auto_map": {"A": "own.Model"}}],
)
def test_a_variant_of_bert_uses_its_own_graph(toy, embed, unusual):
    write_bert(toy)
    toy.write("config.json", {"model_type": "bert", **unusual})
    np.testing.assert_allclose(embed(["ship"], toy.folder)[0], toy.vector("ship"), atol=2e-6)
