"""One fit, and new rows' shares."""

import numpy as np

from topictk.plugin import Array, Fit, Floats, InputError, Task
from topictk_models._em.em import Start, StaticTopics, maximise, phi_of, stored
from topictk_models._em.rows import Rows
from topictk_models._em.varying import Layout, VaryingTopics
from topictk_models.correlated.fitting import correlation_views
from topictk_models.correlated.posterior import Normal
from topictk_models.structural import MOST_LEVELS, StructuralParams
from topictk_models.structural.content import Content
from topictk_models.structural.prevalence import Prevalence, offsets_of
from topictk_models.structural.views import content_views, prevalence_views

# LDA keeps a level's own words out of the topics that the level seldom uses, and EM is slow to bring a word
# back from nothing. So with `content`, this part of each starting topic is the average topic.
_BLUR = 0.3
_CIRCULAR = (
    "The shares were inferred with the covariates as a prior, so intervals and p-values that involve those "
    "covariates are too small. To test them, remove `shares: covariates`."
)


def fit(task: Task[StructuralParams]) -> Fit:
    params, covariates = task.params, task.covariates
    levels = _levels(task)
    start = Start.of(task, cluster_start=False)
    posterior = Prevalence(covariates, start.theta, params.shrinkage)
    topics: StaticTopics | VaryingTopics
    if levels:
        layout = _layout(task, levels)
        rows = Rows(task.matrix, task.workers, layout.places)
        content = Content(task.matrix, start, len(levels), params.sparsity)
        blurred = (1 - _BLUR) * start.phi + _BLUR * start.phi.mean(axis=1, keepdims=True)
        topics = VaryingTopics(blurred, layout, content.step)
    else:
        rows, topics = Rows(task.matrix, task.workers), StaticTopics(start.phi, start.beta)
    outcome = maximise(task, rows, posterior, topics, "structural")

    prior = posterior.marginal() if params.shares == "words" else posterior.prior
    arrays: dict[str, Array] = {"mean": prior.mean, "covariance": prior.covariance}
    views = [
        *prevalence_views(covariates, posterior),
        *correlation_views(posterior.prior.correlations, ", once the covariates are allowed for"),
    ]
    notes = list(outcome.notes)
    if params.shares == "covariates":
        arrays |= {"centre": posterior.centre, "slopes": posterior.slopes}
        notes.append(_CIRCULAR)
    if incomplete := int((~covariates.complete).sum()):
        notes.append(
            f"For rows that lack a covariate ({incomplete:,} of {len(rows):,}), the structural model took "
            "its average."
        )
    if isinstance(topics, VaryingTopics):
        overall, arrays["changes"] = topics.overall.copy(), topics.changes()
        phi = layout.phi(overall, arrays["changes"])
        worded = content_views(str(params.content), levels, task.vocabulary, topics, content)
        views = worded + views
        if not worded:
            notes.append(f"At k = {task.k} no word was found to differ by {params.content}.")
    else:
        overall = phi = topics.phi
    info = {"beta": start.beta, "levels": levels, **outcome.info}
    shares = _shares(task, Fit(arrays=arrays), rows, phi)
    return Fit(doc_topic=shares, topic_word=overall.T, arrays=arrays, info=info, views=views, notes=notes)


def predict(fit: Fit, task: Task[StructuralParams]) -> Floats:
    overall = phi_of(fit, task)
    if not task.params.content:
        return _shares(task, fit, Rows(task.matrix, task.workers), overall)
    levels = fit.info.get("levels")
    if not isinstance(levels, list):
        raise InputError("The stored levels of `content` are damaged. Fit the model again.")
    layout = _layout(task, [str(level) for level in levels])
    phi = layout.phi(overall, fit.array("changes", np.float16, (len(levels), *overall.shape)))
    return _shares(task, fit, Rows(task.matrix, task.workers, layout.places), phi)


def _shares(task: Task[StructuralParams], fit: Fit, rows: Rows, phi: Array) -> Floats:
    k, offsets = task.k, None
    if task.params.shares == "covariates":
        design = task.covariates.matrix
        centre, slopes = stored(fit, "centre", design.shape[1:]), stored(fit, "slopes", (design.shape[1], k))
        offsets = offsets_of(design, centre, slopes)
    return Normal(stored(fit, "mean", (k,)), stored(fit, "covariance", (k, k))).shares(rows, phi, offsets)


def _levels(task: Task[StructuralParams]) -> list[str]:
    """Those of the content covariate that the rows have."""
    name, variables = task.params.content, task.covariates.variables
    if name is None:
        return []
    if name not in variables:
        raise InputError(
            f"The content covariate {name!r} is not in effects.terms, which has "
            f"{', '.join(map(repr, variables))}. Add it there."
        )
    variable = variables[name].as_category()
    levels = [variable.levels[code] for code in np.unique(variable.codes) if code >= 0]
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"The content covariate {name!r} has {len(levels):,} different values, over the limit of "
            f"{MOST_LEVELS}. Put them in a few groups. For words that change over time, use the backend "
            "dynamic."
        )
    return levels


def _layout(task: Task[StructuralParams], levels: list[str]) -> Layout:
    """A row whose level is missing or new gets the topics of all the levels together."""
    variable = task.covariates.variables[str(task.params.content)].as_category()
    places = {level: place for place, level in enumerate(levels)}
    place_of = np.array([places.get(level, len(levels)) for level in variable.levels] + [len(levels)])
    return Layout(task.matrix, place_of[variable.codes], len(levels))
