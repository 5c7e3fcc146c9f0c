"""The config's own keys. Validation, the JSON Schema and the test of the docs all read them here."""

from pydantic import Field

from topictk.core.component import Params

TOP = {
    "corpus": "Where the documents are, and what their columns mean.",
    "text": "How text becomes words.",
    "models": "What to fit. Default: kmeans, lda and mixture, or for a table kmeans and mixture.",
    "scores": "How to judge each fit. Default: those of ch, coherence, unique_words, npmi and nmi that "
    "the corpus can have.",
    "select": "How to choose k: auto, a score, or a score with bounds on others.",
    "effects": "A regression of each topic's share on other columns.",
    "trends": "Split the trends by group, or put the times in bins.",
    "seeds": "How many seeds to fit each k with, or a list of seeds. Default: 3.",
    "output": "The run folder. Default: runs/ and the config's name.",
    "large_tables": "The format of the tables of documents and passages: csv or parquet. Default: csv.",
    "plugins": "Python files that add backends, scores and the rest. They are run.",
}

MODEL = {
    "backend": "The method, as `topictk plugins` lists it.",
    "name": "Its name in tables, and its folder's. Default: the backend's name.",
    "k": "The numbers of topics to try: 8, 2..30, [5, 10, 20] or {from: 5, to: 50, step: 5}. "
    "Default: a range that suits the corpus.",
    "features": "The vectors that the backend sees: a name, or a mapping of `name` and parameters.",
    "params": "The backend's parameters. {grid: [a, b]} in place of a value makes a model for each.",
    "select": "How to choose this model's k, in place of the top level's `select`.",
}

SCORE = {
    "name": "The score, as `topictk plugins` lists it.",
    "label": "Its name in tables and in `select`. Default: the score's name.",
}


class KRange(Params):
    """A range of k, with both ends included."""

    start: int = Field(alias="from", ge=1, description="The first k.")
    to: int = Field(ge=1, description="The last k, if a step lands on it.")
    step: int = Field(1, ge=1, description="The distance from one k to the next.")


class Select(Params):
    """The best k by one score, among those that keep other scores within bounds."""

    score: str = Field(
        "auto",
        description="auto (the most detailed k that the data supports), broad (its themes), or a score.",
    )
    at_least: dict[str, float] = Field({}, description="Scores, each with its lowest allowed value.")
    at_most: dict[str, float] = Field({}, description="Scores, each with its highest allowed value.")
