"""How far the fit's topics hold up, before any edit, and how the model compares with the run's others."""

from collections.abc import Iterator

from topictk.analysis.cautions import cautions
from topictk.analysis.matching import SAME_THEME
from topictk.report.evidence import Checks
from topictk.report.methods.study import Study
from topictk.report.topics import row_noun
from topictk.report.wording import listed, percent
from topictk.selection.leading import too_close


def sentences(study: Study) -> Iterator[str]:
    yield from _checks(study)
    yield from _no_subjects(study)
    yield from _leading(study)


def _checks(study: Study) -> Iterator[str]:
    sweep, checks, said = study.sweep, Checks.of(study.sweep, study.sweep.k), []
    if checks.recurrence:
        source = "fits to resampled documents" if sweep.resampled else "seeds' fits"
        said.append(f"{checks.recurrence.count(checks.fits)} recurred in each of the {checks.fits} {source}")
    if checks.replication:
        found = sum(value >= SAME_THEME for value in checks.replication)
        said.append(
            f"{found} {'was' if found == 1 else 'were'} found again in both of two separate halves of the "
            f"documents (r ≥ {SAME_THEME})"
        )
    if said:
        yield f"Of its {sweep.k} topics, {', and '.join(said)}."


def _no_subjects(study: Study) -> Iterator[str]:
    model, rows = study.model.original, f"{row_noun(study.corpus)}s"
    meanings = {
        "leftovers": f"held only leftovers, {rows} that fitted no other topic and had no subject in common",
        "general words": "consisted of general words, and had no subject",
    }
    cautioned = cautions(study.corpus, model, Checks.of(study.sweep, study.sweep.k).doubted)
    for kind, meaning in meanings.items():
        if topics := [topic for topic, found in enumerate(cautioned) if found == kind]:
            share = percent(float(model.shares[topics].sum()))
            yield f"Topic{'s' * (len(topics) > 1)} {listed(topics)} ({share} of the {rows}) {meaning}."


def _leading(study: Study) -> Iterator[str]:
    if not (lead := study.results.leading) or study.sweep.name not in lead.found_again:
        return
    others = [name for name in lead.found_again if name != study.sweep.name]
    values = {f"{value:.3f}" for value in lead.reliability.values()}
    if len(values) == 1 and len(lead.reliability) == len(lead.found_again):
        yield (
            f"We also fitted {listed(others)}. The evidence favoured none of the models, which had the same "
            f"split-half reliability at equal k ({values.pop()})."
        )
        return
    favoured = "this model" if lead.name == study.sweep.name else lead.name
    grounds = []
    if passed := [name for name in lead.found_again if name not in (lead.name, *lead.reliability)]:
        rest = listed(f"{lead.found_again[name]} for {name}" for name in passed)
        grounds.append(
            f"far more topics that were found again ({lead.found_again[lead.name]}, against {rest})"
        )
    if rest := listed(
        f"{value:.3f} for {name}" for name, value in lead.reliability.items() if name != lead.name
    ):
        best = f"the highest split-half reliability at equal k{' among the rest' * bool(passed)}"
        grounds.append(f"{best} ({lead.reliability[lead.name]:.3f}, against {rest})")
    yield f"We also fitted {listed(others)}. The evidence favoured {favoured}, which had {listed(grounds)}."
    if close := too_close(lead.name, lead.reliability):
        yield f"Its lead over {listed(close)} was slight."
