"""How k, the themes and the fit were chosen, with the doubts about the choice."""

from collections.abc import Iterator

from topictk.config.experiment import Selection
from topictk.report.methods.study import Study, aside
from topictk.report.scores import doubts_of, medians, rule_of
from topictk.report.topics import Topics, row_noun
from topictk.report.wording import counted, listed
from topictk.selection.choice import shortfalls
from topictk.selection.detail import ALLOWANCE
from topictk.store.results import Rule

_MOST_LISTED = 6


def sentences(study: Study) -> Iterator[str]:
    rule = rule_of(study.results, study.sweep)
    yield from _search(study, rule)
    yield from _choice_of_k(study, rule)
    yield from _doubts(study, rule)
    yield from _themes(study, rule)
    yield from _choice_of_fit(study)


def _search(study: Study, rule: Rule) -> Iterator[str]:
    # Without replication, as in a small corpus, a search adds no k.
    if rule.searched and rule.net_replication:
        yield (
            "The range of k was not fixed in advance: a search fitted each k from one seed, and added values "
            "where the support, replication and reliability of those fits called for them."
        )
    if rule.sample:
        yield (
            f"The search, with its seeds and halves, used a random sample of {rule.sample:,} "
            f"{row_noun(study.corpus)}s, in which every score was measured. We then fitted all of them, from "
            f"one seed, at k = {listed(sorted(study.sweep.keys))}."
        )


def _choice_of_k(study: Study, rule: Rule) -> Iterator[str]:
    sweep, choice, net = study.sweep, study.sweep.choice, _considered(study, rule)
    limits, met = _limits(study)
    if limits and not met:
        nearest = ", so only the nearest were considered" * (len(sweep.tried) > 1)
        yield f"No k met our requirement for {limits}{nearest}."
    detailed = rule.score == "auto" and choice.k > sweep.broad_k
    if detailed:
        criterion = "topictk's rule for detail"
    elif score := None if rule.support else study.results.scores.get(rule.score):
        criterion = f"the {'highest' if score.higher_is_better else 'lowest'} {study.score(rule.score).title}"
    else:
        criterion = _support(study, rule)
    among = f"Among the values with {limits}, we" if limits and met else "We"
    if sweep.k != choice.k:
        yield f"{among} would have taken k = {choice.k} by {criterion}."
    elif len(sweep.tried) > 1:
        others = [k for k in choice.shortlist if k not in (sweep.k, sweep.broad_k)]
        shortlisted = f"also shortlisted: {listed(others)}" if others else ""
        yield f"{among} chose k = {sweep.k} by {criterion}{aside(shortlisted)}."
    structured = not doubts_of(sweep).no_structure
    if detailed and choice.k in net:
        yield _rule_for_detail(choice.k, {k: value for k, value in net.items() if k >= sweep.broad_k})
    elif rule.score == "auto" and structured and net.get(choice.k, 0) > 0 and choice.k < max(net):
        larger = f"A larger k{_within_limits(rule)}"
        yield f"{larger} added few topics that replicated in two separate halves of the documents."
    if sweep.k != choice.k:
        broad = ", the number of broad themes by topictk's rule of support" * (sweep.k == sweep.broad_k)
        yield f"We chose k = {sweep.k} ourselves instead{broad}."


def _considered(study: Study, rule: Rule) -> dict[int, float]:
    """The net replication of the values of k that the limits left."""
    select, sweep = Selection(rule.score, rule.at_least, rule.at_most), study.sweep
    missed = shortfalls(select, sweep.scores, sweep.tried)
    return {k: net for k, net in rule.net_replication.items() if missed[k] <= missed[sweep.choice.k]}


def _within_limits(rule: Rule) -> str:
    return " within our limits" if rule.at_least or rule.at_most else ""


def _rule_for_detail(k: int, net: dict[int, float]) -> str:
    best = max(net, key=net.__getitem__)
    found = f"{net[k]:.1f}, " + (
        "itself the highest" if k == best else f"against {net[best]:.1f} at k = {best}"
    )
    return (
        "That rule fits two separate halves of the documents, scores each topic by how closely both find it "
        "(r), and takes the largest k whose net replication, the sum of r² − 0.25 over its topics, is "
        f"positive and within {ALLOWANCE:g} of the highest ({found}), unless that k only divides "
        "mostly clear-cut topics."
    )


def _support(study: Study, rule: Rule) -> str:
    factors = listed(study.score(factor).title for factor in rule.factors)
    return "topictk's rule of support" + f", a weighted product of {factors}" * bool(factors)


def _themes(study: Study, rule: Rule) -> Iterator[str]:
    sweep = study.sweep
    if sweep.k > sweep.broad_k:
        comma = "," * bool(rule.factors)
        yield (
            f"By {_support(study, rule)}{comma} we also took {counted(sweep.broad_k, 'broad theme')} from a "
            "separate fit, and placed each topic under the theme that held the largest part of it."
        )
        broad = Topics.of(study.results, sweep, sweep.broad_k).model
        if broad.edits:
            yield f"We edited the themes ourselves, which left {len(broad.topics)}."


def _limits(study: Study) -> tuple[str, bool]:
    """The limits of `select`, in words, and whether the k that it chose meets them."""
    sweep, rule = study.sweep, rule_of(study.results, study.sweep)
    values, said, met = medians(sweep), [], True
    for word, sign, bounds in (("least", 1, rule.at_least), ("most", -1, rule.at_most)):
        for score, bound in bounds.items():
            title = study.score(score).title if score in study.results.scores else score
            said.append(f"{title} of at {word} {bound:g}")
            value = values.get(score, {}).get(sweep.choice.k)
            met &= value is not None and sign * value >= sign * bound
    return listed(said), met


def _doubts(study: Study, rule: Rule) -> Iterator[str]:
    sweep, doubts, k = study.sweep, doubts_of(study.sweep), study.sweep.choice.k
    if doubts.no_structure and study.corpus.table is not None:
        yield (
            "The data showed no structure: at no k were the clusters clearly tighter than those of evenly "
            "spread points, so they may only be slices of one cloud."
        )
    elif doubts.no_structure:
        test = study.score("structure") if "structure" in study.results.scores else None
        yield (
            "The data showed no structure: words went together hardly more than in shuffled text, or there "
            f"was too little text to tell{aside(study.credit(test), test.variant) if test else ''}. "
            "The topics may therefore be noise."
        )
    if doubts.undefined:
        yield "The criterion was undefined at every k, so the smallest k stood by default."
    if close := doubts.close:
        many = f"{len(close)} values of k from {min(close)} to {max(close)}"
        others = many if len(close) > _MOST_LISTED else f"k = {listed(close)}"
        yield f"Given how fits varied, k = {k} was too close to call against {others}."
    if doubts.at_edge and (k > 2 or k == sweep.tried[-1]):
        side = "larger" if k == sweep.tried[-1] else "smaller"
        yield f"As k = {k} lay at the edge of the range tried, a {side} k might have done better."
    elif doubts.at_edge:
        yield f"Some scores favour k = {k}, the smallest value tried, whatever the data."
    if doubts.unreplicated:
        yield (
            f"The average topic did not replicate in separate halves of the documents, at k = {k} or a "
            f"larger one{_within_limits(rule)}, so other documents might give other topics."
        )
    if doubts.unstable:
        fits = "fits to different samples" if sweep.resampled else "fits from different seeds"
        yield (
            f"The {fits} differed a good deal at k = {sweep.broad_k}, so only the topics that recur should "
            "be relied on."
        )


def _choice_of_fit(study: Study) -> Iterator[str]:
    sweep = study.sweep
    if len(sweep.keys[sweep.k]) > 1:
        # A run of format 1 doesn't say whether the names came before the choice of fit or after it.
        named = bool(study.results.names.get(sweep.key()))
        if named if sweep.pinned is None else sweep.k in sweep.pinned:
            yield f"We report the fit from seed {sweep.seed}, whose topics we had worked on."
        else:
            yield f"We report the fit that agreed best with the others (seed {sweep.seed})."
