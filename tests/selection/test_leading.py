from dataclasses import replace

from topictk.core.model import Method
from topictk.selection.leading import leading
from topictk.store.results import About, Choice, ScoreRow, Sweep


def sweep(name, k, found, reliability):
    rows = [ScoreRow(at, 0, "reliability", value) for at, value in reliability.items()]
    rows.append(ScoreRow(k, None, "replication", 0.5, [0.8] * found + [0.1] * (k - found)))
    keys, about = {at: {0: ""} for at in reliability}, About("", "1")
    choice = Choice(k, [k], "", min(reliability))
    return Sweep(name, Method(name), about, about, keys, {}, {}, 0, False, rows, choice)


def test_models_are_compared_at_equal_k():
    fine, coarse = sweep("a", 20, 12, {5: 0.7, 10: 0.6, 20: 0.4}), sweep("b", 10, 8, {5: 0.6, 10: 0.5})
    lead = leading([coarse, fine])
    assert lead.name == "a"
    assert "reliability 0.650, against 0.550 for b" in lead.reason


def test_more_topics_do_not_outweigh_reliability():
    assert leading([sweep("a", 20, 12, {5: 0.4, 20: 0.2}), sweep("b", 5, 5, {5: 0.6, 20: 0.3})]).name == "b"


def test_a_model_with_far_fewer_replicating_topics_is_passed_over():
    lead = leading([sweep("a", 20, 12, {5: 0.5, 20: 0.2}), sweep("b", 5, 1, {5: 0.6, 20: 0.3})])
    assert lead.name == "a"
    assert "12, against 1 for b" in lead.reason


def test_none_leads_without_a_rival_at_the_same_k():
    assert leading([sweep("a", 5, 5, {5: 0.4})]) is None
    assert leading([sweep("a", 5, 5, {5: 0.4}), sweep("b", 6, 5, {6: 0.6})]) is None


def test_a_model_whose_replication_was_not_measured_is_not_said_to_have_none():
    other = sweep("b", 5, 5, {5: 0.6, 20: 0.3})
    lead = leading([sweep("a", 20, 12, {5: 0.4, 20: 0.2}), replace(other, scores=other.scores[:-1])])
    assert lead.name == "b"
    assert "halves of the documents" not in lead.reason


def test_a_far_less_reliable_model_passes_no_other_over():
    assert leading([sweep("a", 20, 12, {5: 0.3, 20: 0.1}), sweep("b", 5, 1, {5: 0.6, 20: 0.3})]).name == "b"
