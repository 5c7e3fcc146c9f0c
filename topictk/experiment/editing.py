"""Naming topics and overruling k. The caller holds the run folder's lock."""

from topictk.core.errors import InputError, printable
from topictk.experiment.results import Results
from topictk.experiment.store.edits import TopicName, read_edits, write_edits

_LONGEST_NAME = 200


def choose_k(results: Results, model: str, k: int | None) -> None:
    """None gives the choice back to `select`."""
    sweep, edits = results.sweep(model), read_edits(results.folder)
    if k is None:
        edits.choices.pop(sweep.name, None)
    else:
        results.load(sweep.key(k))
        edits.choices[sweep.name] = k
    write_edits(results.folder, edits)


def name_topic(results: Results, model: str, topic: int, name: str, k: int | None = None) -> None:
    """An empty name removes the topic's name."""
    sweep, edits, name = results.sweep(model), read_edits(results.folder), printable(" ".join(name.split()))
    fit = results.load(key := sweep.key(k))
    if not 0 <= topic < fit.k:
        raise InputError(
            f"{sweep.name} at k = {fit.k} has the topics 0 to {fit.k - 1}, and no topic {topic}."
        )
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A name has at most {_LONGEST_NAME} characters, and this one has {len(name)}.")
    edits.names = [entry for entry in edits.names if (entry.fit, entry.topic) != (key, topic)]
    if name:
        words = " ".join(results.corpus.vocabulary[word] for word in fit.top_words(10)[topic])
        edits.names.append(TopicName(name=name, fit=key, topic=topic, model=sweep.name, k=fit.k, words=words))
    write_edits(results.folder, edits)
