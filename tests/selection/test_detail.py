import re

import pytest

from topictk.config.experiment import Selection
from topictk.selection.choice import applied_rule, choose
from topictk.selection.detail import Replicated, most_detailed
from topictk.store.results import ScoreRow


def levels(**by_k):
    return {int(name[1:]): Replicated(values) for name, values in by_k.items()}


def scored(replication, broad, structure=0.2):
    """Score rows in which `broad` has the most support."""
    rows = []
    for k, per_topic in replication.items():
        values = {"alignment": 0.3 if k == broad else 0.2, "reliability": 0.7, "structure": structure}
        rows += [ScoreRow(k, 0, name, value) for name, value in values.items()]
        rows.append(ScoreRow(k, None, "replication", sum(per_topic) / k, per_topic))
    return rows


NESTED = {
    2: [0.9] * 2,
    4: [0.95, 0.95, 0.95, 0.7],
    8: [0.82] * 6 + [0.3] * 2,
    12: [0.7] * 8 + [0.1] * 4,
    20: [0.4] * 20,
}


def test_net_replication_by_hand():
    level = Replicated([1.0, 0.5, 0.3, 0.0])
    assert level.net == pytest.approx(0.75 + 0 - 0.16 - 0.25)
    assert (level.found, level.mean, level.clear_cut) == (2, pytest.approx(0.45), False)


def test_a_clear_cut_peak_is_taken_exactly():
    assert most_detailed(levels(k3=[1.0] * 3, k4=[0.95] * 4, k5=[0.95] * 4 + [0.3])) == 4


def test_a_clear_cut_k_is_taken_where_spare_topics_put_the_peak_just_beyond_it():
    planted = [1.0] * 12
    assert most_detailed(levels(k12=planted, k15=[*planted, 0.6, 0.6, 0.5], k20=planted + [0.3] * 8)) == 12


def test_a_clear_cut_peak_hides_no_finer_topics():
    assert most_detailed(levels(k4=[0.95] * 4, k12=[0.8] * 8 + [0.1] * 4)) == 12


def test_an_unclear_peak_gives_way_to_a_finer_k_but_not_to_a_much_worse_one():
    peak = [0.9] * 9 + [0.6]
    assert most_detailed(levels(k10=peak, k14=peak + [0.1] * 4, k20=peak + [0.1] * 10)) == 14


def test_a_peak_whose_halves_mostly_agree_in_full_gets_no_allowance():
    peak = [0.99] * 9 + [0.2]
    assert most_detailed(levels(k10=peak, k14=peak + [0.1] * 4)) == 10


def test_no_k_is_supported_where_the_average_topic_is_not_found_again():
    assert most_detailed(levels(k2=[0.6, 0.2], k3=[0.4] * 3)) is None
    assert most_detailed(levels(k2=[0.7, 0.6], k3=[0.45] * 3)) == 2


def test_auto_goes_on_from_the_broad_k():
    choice = choose(Selection(), scored(NESTED, broad=2), list(NESTED), {}, resampled=False)
    assert (choice.k, choice.broad_k, choice.shortlist) == (12, 2, [12, 8, 2])
    assert "8 of its 12 topics are found again" in choice.reason
    assert "under 2 broad themes" in choice.reason


def test_broad_stops_at_the_themes():
    choice = choose(Selection("broad"), scored(NESTED, broad=4), list(NESTED), {}, resampled=False)
    assert (choice.k, choice.broad_k) == (4, 4)


def test_text_without_structure_gets_no_detail():
    choice = choose(Selection(), scored(NESTED, broad=4, structure=0), list(NESTED), {}, resampled=False)
    assert (choice.k, choice.broad_k) == (4, 4)
    assert "no structure" in choice.reason


def test_topics_that_are_not_found_again_are_said_not_to_be():
    weak = {k: [0.3] * k for k in (2, 3, 4)}
    choice = choose(Selection(), scored(weak, broad=3), list(weak), {}, resampled=False)
    assert choice.k == 3
    assert "other documents might give other topics" in choice.reason


def test_a_limit_holds_for_the_detailed_k():
    rows = scored(NESTED, broad=2) + [ScoreRow(k, 0, "unique_words", 100 / k) for k in NESTED]
    assert choose(Selection("auto", {"unique_words": 10}), rows, list(NESTED), {}, resampled=False).k == 8


def test_a_named_score_still_reports_the_themes():
    rows = scored(NESTED, broad=4) + [ScoreRow(k, 0, "ch", k) for k in NESTED]
    choice = choose(Selection("ch"), rows, list(NESTED), {"ch": True}, resampled=False)
    assert (choice.k, choice.broad_k) == (20, 4)


def test_the_rule_keeps_its_curve():
    rule = applied_rule(Selection(), scored(NESTED, broad=2), list(NESTED))
    assert rule.net_replication[20] == pytest.approx(20 * (0.16 - 0.25))


@pytest.mark.parametrize(("allowed", "k"), [((2, 4), 4), ((2, 20), 2), ((4, 8), 8)])
def test_a_k_that_limits_held_back_is_not_called_the_most_detailed(allowed, k):
    rows = scored(NESTED, broad=2) + [ScoreRow(at, 0, "npmi", float(at in allowed)) for at in NESTED]
    choice = choose(Selection("auto", {"npmi": 0.5}), rows, list(NESTED), {}, resampled=False)
    assert choice.k == k
    assert re.search(r"Of the values that the limits left, (k = \d is|it is also) the most", choice.reason)
    assert "Without the limits, k = 12 would have been chosen." in choice.reason


def test_topics_that_are_found_again_are_not_said_not_to_be():
    replication = {2: [0.9] * 2, 12: [1.0] * 12, 15: [1.0] * 12 + [0.6] * 3}
    choice = choose(Selection(), scored(replication, broad=2), list(replication), {}, resampled=False)
    assert choice.k == 12
    assert "ones that are not" not in choice.reason
