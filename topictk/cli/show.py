"""A run as text for a terminal."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType
from rich.measure import Measurement
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import printable
from topictk.report.scores import doubts_of, medians
from topictk.report.topics import Theme, Topics
from topictk.report.wording import first_words
from topictk.store.results import Results, Sweep

_FEW_TOPICS, _COLUMN = 30, 38


def plain(text: object, style: str = "") -> Text:
    """Users' text, with no markup and no escape sequence taken from it."""
    return Text(printable(str(text)), style)


def grid(*titles: str, right: int = 0) -> Table:
    """A quiet table. Its first `right` columns hold numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, title in enumerate(titles):
        table.add_column(plain(title), justify="right" if position < right else "left", overflow="fold")
    return table


def headline(corpus: CorpusRecord) -> Text:
    passages = f" in {corpus.rows:,} passages" if corpus.has_passages else ""
    width = (
        f"{len(corpus.vocabulary):,} words"
        if corpus.table is None
        else f"{len(corpus.table.columns)} columns"
    )
    return plain(f"{len(corpus.documents):,} documents{passages}, {width}", "bold")


def show_run(
    results: Results, names: list[str], k: int | None = None, *, scores: bool = True
) -> Iterator[RenderableType]:
    """Where the models have many topics together, those after the first are only outlined.

    Without `scores`, the first one's scores by k then go too.
    """
    yield headline(results.corpus)
    if results.leading and len(names) > 1:
        yield from ("", plain(results.leading.reason))
    shown = [(results.sweeps[name], Topics.of(results, results.sweeps[name], k)) for name in names]
    brief = len(names) > 1 and sum(len(topics.model.topics) for _, topics in shown) > _FEW_TOPICS
    for place, (sweep, topics) in enumerate(shown):
        broad = f", and {sweep.broad_k} for the themes" * (sweep.k > sweep.broad_k)
        yield from ("", plain(f"{sweep.name}: k = {sweep.k}{broad}", "bold underline"), "")
        if not (brief and place):
            if scores or not brief:
                yield from (_scores(sweep), "")
            if sweep.overruled is not None:
                yield plain(f"You chose k = {sweep.k}. The run's own choice was {sweep.choice.k}.")
            yield from (plain(sweep.choice.reason), "")
        elif doubts_of(sweep).no_structure:
            yield plain("The data shows no structure, so these may only be noise.")
        if k not in (None, sweep.k):
            yield plain(f"The topics at k = {k}:")
        yield from _outline(topics) if brief and place else _listing(topics)
    if brief:
        yield from ("", plain("For a model in full, with its scores by k: topictk show RUN --model NAME"))


def show_topics(
    results: Results, sweep: Sweep, k: int, only: Collection[int] | None = None
) -> Iterator[RenderableType]:
    topics = Topics.of(results, sweep, k)
    yield from _listing(topics) if only is None else [_topics(topics, [(None, list(only))])]


def _listing(topics: Topics) -> Iterator[RenderableType]:
    yield _topics(topics, topics.groups)
    if key := " ".join(filter(None, (topics.left_out, topics.evidence_key, topics.naming_key))):
        yield from ("", plain(key, "dim"))


def _outline(topics: Topics) -> Iterator[RenderableType]:
    """Each theme, with its topics' titles."""
    for theme, members in topics.groups:
        if theme:
            yield plain(f"{theme.heading} ({theme.share:.0%})", "bold")
        titles = [plain(f"{topic:>2} {first_words(topics.title(topic), _COLUMN - 4)}") for topic in members]
        yield Padding(Columns(titles, width=_COLUMN), (0, 0, 0, 2))
    if topics.checks.replication:
        found = [topics.evidence[topic].found_again is True for topic in topics.model.topics]
        yield plain(f"Found again in separate halves of the documents: {sum(found)} of {len(found)}.", "dim")
    if topics.naming_key:
        yield plain(topics.naming_key, "dim")


def _scores(sweep: Sweep) -> Table:
    """Medians over the seeds."""
    columns = medians(sweep)
    table = grid("k", *columns, "", right=len(columns) + 1)
    marks = dict.fromkeys(sweep.choice.shortlist, "shortlist") | {sweep.broad_k: "themes", sweep.k: "chosen"}
    for k in sweep.tried:
        cells = [f"{column[k]:,.{_decimals(column)}f}" if k in column else "" for column in columns.values()]
        table.add_row(str(k), *cells, marks.get(k, ""), style="bold" if k == sweep.k else "")
    return table


def _decimals(column: dict[int, float]) -> int:
    """Enough for four figures of the column's largest value."""
    largest = max((abs(value) for value in column.values() if math.isfinite(value)), default=1)
    return max(3 - math.floor(math.log10(max(largest, 1))), 0)


def _topics(topics: Topics, groups: Sequence[tuple[Theme | None, list[int]]]) -> Table:
    columns = topics.evidence_columns
    table = grid("topic", "share", *map(str.lower, columns), "words", right=2 + len(columns))
    for theme, members in groups:
        if theme:
            if table.row_count:
                table.add_row()
            table.add_row("", f"{theme.share:.1%}", *[""] * len(columns), plain(theme.heading), style="bold")
        for topic in members:
            evidence, named = topics.evidence[topic], bool(topics.names.get(topic))
            marks = [
                plain(cells[topic], "yellow" * evidence.fails(title)) for title, cells in columns.items()
            ]
            title = topics.title(topic) + f" [{evidence.caution}]" * (named and bool(evidence.caution))
            words = _Words("  " * bool(theme) + title, topics.more_words(topic), 3 * named)
            table.add_row(str(topic), f"{topics.model.shares[topic]:.1%}", *marks, words)
    return table


@dataclass(frozen=True)
class _Words:
    """A topic's title, and as many more of its words as the line has room for."""

    title: str
    words: list[str]
    fewest: int

    def text(self, count: int) -> Text:
        more = f" · {' '.join(self.words[:count])}" if self.words[:count] else ""
        return Text.assemble(plain(self.title), plain(more, "dim"))

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, self.text(len(self.words)))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        counts = range(len(self.words), self.fewest, -1)
        yield self.text(next((n for n in counts if self.text(n).cell_len <= options.max_width), self.fewest))


def show_shift(shares: Mapping[str, Sequence[Any]], topics: Topics) -> Table:
    """The table `shares` of a prediction. A change whose interval leaves out 0 is bold."""
    table = grid("topic", "run", "new", "change", "95% interval", "unfamiliar", "", right=6)
    names = ("topic", "run_share", "new_share", "difference", "low", "high", "unfamiliar")
    for topic, before, now, *change, marked in zip(*(shares[name] for name in names), strict=True):
        difference, low, high = (f"{100 * value:+.1f}" for value in change)
        cells = (str(topic), f"{before:.1%}", f"{now:.1%}", difference, f"{low} to {high}", f"{marked:,}")
        table.add_row(*cells, plain(topics.title(topic)), style="" if change[1] <= 0 <= change[2] else "bold")
    return table
