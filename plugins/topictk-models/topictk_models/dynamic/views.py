"""The topics' words over time, for the report and the tables."""

from collections.abc import Sequence

import numpy as np
from scipy.special import kl_div

from topictk.plugin import Array, Floats, Ints, View

_DRAWN = 6
_LISTED = 10


def views(times: Floats, by_slice: Array, presence: Array, vocabulary: list[str], drifts: bool) -> list[View]:
    """`by_slice` is (slices, words, k). `presence` is (slices, k): where each topic's tokens fall."""
    points, lists = [], []
    for topic in range(presence.shape[1]):
        phi, shares = np.ascontiguousarray(by_slice[:, :, topic]), presence[:, topic]
        # How much each word tells of the time: most if it is common, and changes while the topic is in use.
        drawn = _largest(shares @ kl_div(phi, shares @ phi) if drifts else phi[0], _DRAWN)
        for word in drawn:
            for time, probability in zip(times.tolist(), phi[:, word], strict=True):
                points.append((topic, vocabulary[word], time, _short(probability)))
        for time, share, weights in zip(times.tolist(), shares, phi, strict=True):
            words = ", ".join(vocabulary[word] for word in _largest(weights, _LISTED))
            lists.append((topic, time, round(float(share), 4), words))
    return [
        View(
            "words_over_time",
            "Words over time",
            _columns(("topic", "word", "time", "probability"), points),
            ("topic",),
            "lines",
            x="time",
            y="probability",
            color="word",
            panel="topic",
            caption="The words that change most in each topic." if drifts else "Each topic's top words.",
        ),
        View(
            "top_words_over_time",
            "Top words at each time",
            _columns(("topic", "time", "share", "words"), lists),
            ("topic",),
            caption="The share is how much of the topic's text dates from that time. Where it is small, "
            "the words are carried over from the times around.",
        ),
    ]


def _largest(values: Floats, count: int) -> Ints:
    top = np.sort(np.argpartition(-values, min(count, len(values)) - 1)[:count])
    return top[np.argsort(-values[top], kind="stable")]


def _short(value: float) -> float:
    return float(f"{value:.4g}")


def _columns(names: Sequence[str], rows: Sequence[Sequence[object]]) -> dict[str, list[object]]:
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}
