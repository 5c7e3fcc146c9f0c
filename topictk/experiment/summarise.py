"""From a model's finished work to its sweep: the score table, the fits to show and the chosen k."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from topictk.core.score import Scored
from topictk.experiment.pending import PendingWork
from topictk.experiment.plan import FOUND_K, WHOLE, Series
from topictk.fitting.fitter import Fitter
from topictk.fitting.guards import plugin_errors
from topictk.fitting.scoring import ALL
from topictk.selection.choice import applied_rule, choose
from topictk.store.about import about, about_backend
from topictk.store.results import About, Choice, ScoreRow, Sweep


def conclude(work: PendingWork) -> Sweep | None:
    """None if every fit failed, or one of the whole corpus after a search in a sample."""
    prepared, plan = work.prepared, work.plan
    keys: dict[int, dict[int, str]] = {}
    shown, recurrence, rows, pinned = {}, {}, [], []
    for asked, at_k in sorted(work.scores_at.items()):
        assert at_k.comparison is not None
        # Where seeds find different k, the sweep holds those that agree with the most typical.
        found = {series.seed: work.fits[series, asked].k for series in work.shown_series(asked)}
        if not found:
            return None
        k, sample = found[at_k.comparison.seed], at_k.candidates[0].sample
        seeds = [seed for seed in found if found[seed] == k]
        keys[k] = {seed: prepared.fit_key(Series(sample, seed), asked) for seed in seeds}
        shown[k] = at_k.comparison.seed
        if at_k.pinned:
            pinned.append(k)
        if at_k.comparison.recurrence is not None:
            recurrence[k] = at_k.comparison.recurrence
        for key, slots in at_k.slots.items():
            result = at_k.scores.get(key, Scored(None))
            for score, series in slots:
                # A fit without the held-out documents has topics of its own, which nobody sees.
                per_topic = result.per_topic if series is None or series.sample == sample else None
                if series is None or series.seed in seeds:
                    rows.append(
                        ScoreRow(k, series.seed if series else None, score.label, result.value, per_topic)
                    )
    if not keys:
        return None
    sweep = Sweep(
        name=prepared.name,
        method=plan.spec.method,
        about=about_backend(plan.spec.method, prepared.fitter.registry),
        about_features=_about_features(prepared.fitter),
        keys=keys,
        shown=shown,
        recurrence=recurrence,
        replicates=len(plan.replicates),
        resampled=plan.resampled,
        scores=rows,
        choice=_choice(work, rows, list(keys)),
        features_key=prepared.features_key,
        pinned=pinned,
        rule=applied_rule(plan.spec.select, rows, list(keys), searched=plan.searches),
    )
    return (
        _from_sample(sweep, work.searched, plan.whole, prepared.fitter_of().corpus.rows)
        if work.searched
        else sweep
    )


def _from_sample(sweep: Sweep, searched: Sweep, whole: tuple[int, ...], rows: int) -> Sweep:
    """Only the fits of the whole corpus can be read. The sample's scores stay, as they chose k."""
    assert searched.rule is not None
    reason = (
        f"{searched.choice.reason} The search was made in a random sample of {rows:,} texts. The topics "
        "shown were then fitted to all the texts, so their scores can differ from those that chose k."
    )
    return replace(
        sweep,
        keys={k: sweep.keys[k] for k in whole},
        shown={k: sweep.shown[k] for k in whole},
        recurrence={k: counts for k, counts in sweep.recurrence.items() if k in whole},
        choice=replace(searched.choice, shortlist=list(reversed(whole)), reason=reason),
        rule=replace(searched.rule, sample=rows),
    )


def sweep_notes(work: PendingWork, sweep: Sweep) -> list[str]:
    """The plan's notes, and those of the chosen fit."""
    asked = FOUND_K if work.prepared.fitter.finds_k else sweep.k
    of_fit = work.fits[Series(WHOLE if work.plan.whole else ALL, sweep.seed), asked].notes
    return [*work.plan.notes, *(f"{sweep.name} at k = {sweep.k}: {note}" for note in of_fit)]


def failure_sentences(work: PendingWork) -> list[str]:
    """One sentence for each cause, however many fits it struck."""
    struck: dict[tuple[str, str], set[int]] = {}
    for what, k, failure in work.failures:
        struck.setdefault((what, failure.cause), set()).add(k)
    return [
        f"{work.prepared.name}: {what} failed{'' if FOUND_K in ks else f' at k = {_listed(ks)}'}. {cause}"
        for (what, cause), ks in sorted(struck.items())
    ]


def _about_features(fitter: Fitter) -> About:
    features = fitter.registry.features[fitter.method.features]
    with plugin_errors(f"The features {features.name!r}"):
        return replace(about(features), summary=str(features.describe(fitter.vectors.state)))


def _choice(work: PendingWork, rows: list[ScoreRow], ks: list[int]) -> Choice:
    plan, fitter = work.plan, work.prepared.fitter
    if fitter.finds_k:
        found = {work.fits[series, FOUND_K].k for series in work.shown_series(FOUND_K)}
        others = (
            f" The seeds found {_listed(found)}, and this fit is the most typical." if len(found) > 1 else ""
        )
        return Choice(ks[0], ks, f"{fitter.method.backend} found k = {ks[0]} itself.{others}")
    directions = {score.label: fitter.registry.scores[score.score].higher_is_better for score in plan.scores}
    return choose(plan.spec.select, rows, ks, directions, resampled=plan.resampled)


def _listed(values: Iterable[Any]) -> str:
    return ", ".join(map(str, sorted(values)))
