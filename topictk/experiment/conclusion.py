"""From a model's finished work to its sweep: the score table, the fits to show and the chosen k."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from topictk.core.component import Component
from topictk.core.score import Score, Scored
from topictk.experiment.choice import choose
from topictk.experiment.fitting import Fitter
from topictk.experiment.guards import answerable
from topictk.experiment.ledger import Ledger
from topictk.experiment.plan import FOUND_K, Series
from topictk.experiment.results import About, Choice, ScoreRow, Sweep
from topictk.experiment.samples import ALL
from topictk.registry import summary


def about(component: Component) -> About:
    direction = component.higher_is_better if isinstance(component, Score) else None
    return About(summary(component), component.version, list(component.references), direction)


def conclude(ledger: Ledger) -> Sweep | None:
    """None if every fit failed."""
    prepared, plan = ledger.prepared, ledger.prepared.plan
    keys: dict[int, dict[int, str]] = {}
    shown, recurrence, rows = {}, {}, []
    for asked, judgement in sorted(ledger.judgements.items()):
        assert judgement.review is not None
        # Where seeds find different k, the sweep holds those that agree with the most typical.
        k = ledger.fits[Series(ALL, judgement.review.seed), asked].k
        seeds = [seed for seed, found in _found_ks(ledger, asked).items() if found == k]
        keys[k] = {seed: prepared.fit_key(Series(ALL, seed), asked) for seed in seeds}
        shown[k] = judgement.review.seed
        if judgement.review.recurrence is not None:
            recurrence[k] = judgement.review.recurrence
        for key, slots in judgement.slots.items():
            result = judgement.scores.get(key, Scored(None))
            for score, series in slots:
                # A fit without the held-out documents has topics of its own, which nobody sees.
                per_topic = result.per_topic if series is None or series.sample == ALL else None
                if series is None or series.seed in seeds:
                    rows.append(
                        ScoreRow(k, series.seed if series else None, score.label, result.value, per_topic)
                    )
    if not keys:
        return None
    return Sweep(
        name=prepared.name,
        method=plan.spec.method,
        about=about(prepared.fitter.backend),
        about_features=_about_features(prepared.fitter),
        keys=keys,
        shown=shown,
        recurrence=recurrence,
        replicates=len(plan.replicates),
        resampled=plan.resampled,
        scores=rows,
        choice=_choice(ledger, rows, list(keys)),
        features_key=prepared.features_key,
    )


def sweep_notes(ledger: Ledger, sweep: Sweep) -> list[str]:
    """The plan's notes, and those of the chosen fit."""
    asked = FOUND_K if ledger.prepared.fitter.finds_k else sweep.k
    of_fit = ledger.fits[Series(ALL, sweep.seed), asked].notes
    return [*ledger.prepared.plan.notes, *(f"{sweep.name} at k = {sweep.k}: {note}" for note in of_fit)]


def failure_sentences(ledger: Ledger) -> list[str]:
    """One sentence for each cause, however many fits it struck."""
    struck: dict[tuple[str, str], set[int]] = {}
    for what, k, failure in ledger.failures:
        struck.setdefault((what, failure.cause), set()).add(k)
    return [
        f"{ledger.prepared.name}: {what} failed{'' if FOUND_K in ks else f' at k = {_listed(ks)}'}. {cause}"
        for (what, cause), ks in sorted(struck.items())
    ]


def _about_features(fitter: Fitter) -> About:
    features = fitter.registry.features[fitter.method.features]
    with answerable(f"The features {features.name!r}"):
        return replace(about(features), summary=str(features.describe(fitter.vectors.state)))


def _choice(ledger: Ledger, rows: list[ScoreRow], ks: list[int]) -> Choice:
    plan, fitter = ledger.prepared.plan, ledger.prepared.fitter
    if fitter.finds_k:
        found = set(_found_ks(ledger, FOUND_K).values())
        others = (
            f" The seeds found {_listed(found)}, and this fit is the most typical." if len(found) > 1 else ""
        )
        return Choice(ks[0], ks, f"{fitter.method.backend} found k = {ks[0]} itself.{others}")
    directions = {score.label: fitter.registry.scores[score.score].higher_is_better for score in plan.scores}
    return choose(plan.spec.select, rows, ks, directions, resampled=plan.resampled)


def _found_ks(ledger: Ledger, asked: int) -> dict[int, int]:
    facts = {seed: ledger.fits.get((Series(ALL, seed), asked)) for seed in ledger.prepared.plan.seeds}
    return {seed: fit.k for seed, fit in facts.items() if fit}


def _listed(values: Iterable[Any]) -> str:
    return ", ".join(map(str, sorted(values)))
