"""A fit with its topics' names, themes and evidence: how every table and chart shows them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from topictk.analysis.cautions import cautions
from topictk.analysis.labels import term, topic_labels
from topictk.analysis.themes import theme_parts
from topictk.analysis.words import leading_words
from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord
from topictk.numerics.arrays import Ints
from topictk.report.evidence import MEANINGS, Checks, Evidence
from topictk.report.wording import counted, listed, percent, shorten
from topictk.store.edits import Proposal
from topictk.store.results import Results, Sweep

TOP_WORDS = 20
_FEW_THEMES, _TOPICS_A_THEME = 8, 1.5
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255"),
    *("#6b7280", "#44aa99", "#994f00", "#aa4499", "#117733", "#ee6677", "#bbcc33", "#222222", "#ffaabb"),
)
"""From Okabe and Ito's and Paul Tol's colour-blind-safe sets. Nobody tells so many colours apart, and
they repeat, so a topic's number always goes with its colour."""


@dataclass(frozen=True)
class Theme:
    """A topic of the broad fit, with the detailed topics that fall under it."""

    number: int | None
    """None for the topics that have no theme."""
    title: str
    """Its name, or else its label."""
    topics: list[int]
    share: float
    """The sum of its topics' shares."""

    @property
    def heading(self) -> str:
        return self.title if self.number is None else f"Theme {self.number}: {self.title}"


@dataclass(frozen=True, eq=False)
class Topics:
    corpus: CorpusRecord
    model: ModelRecord
    names: Mapping[int, str]
    checks: Checks = field(default_factory=Checks)
    broad: "Topics | None" = None
    """The fit of the broad themes, unless this is it, or no run holds this fit."""
    proposals: Mapping[int, Proposal] = field(default_factory=dict)
    """For those of `names` that a language model wrote."""

    @classmethod
    def of(cls, results: Results, sweep: Sweep, k: int | None = None, seed: int | None = None) -> Self:
        """The fit that a sweep shows for k, by default the chosen one, as the user has edited it."""
        k = sweep.k if k is None else k
        key = sweep.key(k, seed)
        checks = Checks.of(sweep, k) if key == sweep.key(k) else Checks()
        broad = None if k == sweep.broad_k else cls.of(results, sweep, sweep.broad_k)
        names, proposals = results.names_of(key), results.proposals_of(key)
        return cls(results.corpus, results.load(key), names, checks, broad, proposals)

    @cached_property
    def theme_of(self) -> dict[int, tuple[int | None, float]]:
        """Topic -> the broad topic that holds most of it, and the part of it that that holds.

        With one level a topic is its own theme. It has none if the user dropped that theme.
        """
        if self.broad is None:
            return {topic: (topic, 1.0) for topic in self.model.topics}
        parts, shown = theme_parts(self.model, self.broad.model), self.broad.model.topics
        best = {topic: int(parts[topic].argmax()) for topic in self.model.topics}
        return {
            topic: (theme, float(parts[topic, theme]))
            if parts[topic, theme] and theme in shown
            else (None, 0.0)
            for topic, theme in best.items()
        }

    @cached_property
    def themes(self) -> list[Theme]:
        """Those that have topics, by number. Empty unless this fit's k is above the broad one."""
        if self.broad is None or self.model.original.k <= self.broad.model.original.k:
            return []
        members: dict[int | None, list[int]] = {}
        for topic, (theme, _) in self.theme_of.items():
            members.setdefault(theme, []).append(topic)
        themes = [
            Theme(
                theme,
                "No theme" if theme is None else self.broad.title(theme),
                topics,
                float(self.model.shares[topics].sum()),
            )
            for theme, topics in members.items()
        ]
        return sorted(themes, key=lambda theme: (theme.number is None, theme.number))

    @property
    def grouped(self) -> bool:
        """Whether to list the topics by theme. Many headings with one topic each get in the way."""
        themes = len(self.themes)
        return 0 < themes <= max(_FEW_THEMES, len(self.model.topics) / _TOPICS_A_THEME)

    @property
    def groups(self) -> list[tuple[Theme | None, list[int]]]:
        """What an output lists: each theme with its topics or, if not `grouped`, all of them under None."""
        return (
            [(theme, theme.topics) for theme in self.themes] if self.grouped else [(None, self.model.topics)]
        )

    @property
    def in_order(self) -> list[int]:
        """The topics, theme by theme."""
        return [topic for _, topics in self.groups for topic in topics]

    @cached_property
    def evidence(self) -> list[Evidence]:
        """By topic number."""
        model, checks, unmeasured = self.model, self.checks, [None] * self.model.k
        recurs = model.measured(checks.recurrence) if checks.recurrence else unmeasured
        replication = model.measured(checks.replication) if checks.replication else unmeasured
        return [
            Evidence(recurs[topic], checks.fits, replication[topic], caution, topic in model.origins)
            for topic, caution in enumerate(cautions(self.corpus, model, checks.doubted))
        ]

    @property
    def evidence_columns(self) -> dict[str, dict[int, str]]:
        """For a table that people read: a heading -> topic -> its cell. Only what the run measured."""
        measured = {"Recurs": self.checks.recurrence, "Found again": self.checks.replication}
        return {
            heading: {topic: self.evidence[topic].cells()[heading] for topic in self.model.topics}
            for heading, values in measured.items()
            if values
        }

    @property
    def evidence_key(self) -> str:
        """For captions: what `evidence_columns` and the cautions mean, and why no themes are listed."""
        checks, shown, said = self.checks, [self.evidence[topic] for topic in self.model.topics], []
        if checks.recurrence:
            said.append(f"Recurs counts the {checks.noun}s whose fits have the topic.")
        if checks.replication:
            said.append(
                "Found again says whether fits to two separate halves of the documents both have it "
                "(a correlation of 0.5 or more)."
            )
        if said and any(each.edited for each in shown):
            said.append("Merged and split topics were not checked.")
        if self.themes and not self.grouped:
            said.insert(0, "The themes are nearly as many as the topics, so they are not listed here.")
        kinds = {each.caution for each in shown}
        return " ".join([*said, *(self.meaning(kind) for kind in MEANINGS if kind in kinds)])

    @property
    def naming_key(self) -> str:
        """For captions: which names are model-written, and by which model. Empty if none is."""
        levels = {"topic": (self.model.topics, self.proposals)}
        if self.broad:
            themes = [theme.number for theme in self.themes if theme.number is not None]
            levels["theme"] = themes, self.broad.proposals
        parts, writers = [], set()
        for noun, (shown, proposals) in levels.items():
            written = [number for number in shown if number in proposals]
            others = [number for number in shown if number not in proposals]
            writers |= {proposals[number].writer for number in written}
            if len(written) > len(others):
                parts.append(f"the {noun}s" + f" (except {listed(others)})" * bool(others))
            elif written:
                parts.append(f"{noun}{'s' * (len(written) > 1)} {listed(written)}")
        by = listed(sorted(writers))
        return f"Model-written names, by {by}: {' and '.join(parts)}." if parts else ""

    def meaning(self, caution: str) -> str:
        return MEANINGS[caution].format(rows=f"{row_noun(self.corpus)}s")

    @property
    def summary(self) -> str:
        """Such as "16 topics under 3 themes"."""
        themes = sum(theme.number is not None for theme in self.themes)
        return counted(len(self.model.topics), "topic") + f" under {counted(themes, 'theme')}" * (
            self.grouped and themes > 0
        )

    @cached_property
    def leading(self) -> list[Ints]:
        """Each topic's first words, as vocabulary positions."""
        return leading_words(self.corpus, self.model, TOP_WORDS)

    @cached_property
    def words(self) -> list[list[str]]:
        """Each topic's first ten."""
        return [[term(self.corpus, word) for word in words[:10]] for words in self.leading]

    @cached_property
    def labels(self) -> list[str]:
        """What each topic is called until it has a name."""
        return topic_labels(self.corpus, self.model, self.checks.doubted)

    def more_words(self, topic: int) -> list[str]:
        """Those of `words` that the title doesn't show."""
        shown = () if self.names.get(topic) else re.split(r", | \(|\)", self.labels[topic])
        return [
            word for word in self.words[topic] if word not in shown and word.replace("_", " ") not in shown
        ]

    @property
    def left_out(self) -> str:
        """For captions: where the share is that the shown topics don't hold. Empty if they hold it all."""
        noise = ""
        if self.model.assigned < 1:
            part = percent(1 - self.model.assigned)
            noise = f"The model gave no topic to {part} of the {row_noun(self.corpus)}s."
        if not (dropped := self.model.dropped):
            return noise
        share = percent(float(self.model.shares[list(dropped)].sum()))
        subject = "A dropped topic holds" if len(dropped) == 1 else f"{len(dropped)} dropped topics hold"
        return f"{noise} {subject} the remaining {share}.".lstrip()

    def title(self, topic: int) -> str:
        return self.names.get(topic) or self.labels[topic] or "(no words)"

    def label(self, topic: int, most: int = 36) -> str:
        return f"{topic} · {shorten(self.title(topic), most)}"


def colour(topic: int) -> str:
    return PALETTE[topic % len(PALETTE)] if topic >= 0 else "#c4c8ce"


def document_noun(corpus: CorpusRecord) -> str:
    return "document" if corpus.table is None else "row"


def row_noun(corpus: CorpusRecord) -> str:
    return "passage" if corpus.has_passages else document_noun(corpus)
