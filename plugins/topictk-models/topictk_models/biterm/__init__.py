"""The `biterm` backend. Its kernels are imported only when it fits or predicts."""

from topictk.plugin import Backend, Fit, Floats, Setting, Size, Task, hookimpl
from topictk_models._linalg.limits import spectrum_bytes
from topictk_models.biterm.params import BitermParams, parts_for

TOPICTK_API = 1


class Biterm(Backend[BitermParams]):
    """The biterm topic model, for short texts: every pair of nearby words comes from one topic."""

    name = "biterm"
    version = "3"
    title = "the biterm topic model"
    params = BitermParams
    features = "counts"
    accepts = ("counts",)
    starts_from = ("mixture",)
    references = (
        "Yan, Guo, Lan and Cheng (2013). A biterm topic model for short texts. Proceedings of the 22nd "
        "International Conference on World Wide Web, 1445–1456.",
    )

    def variant(self, params: BitermParams, setting: Setting) -> str:
        return (
            f"Biterms were pairs within a window of {params.window} words. Inference was by "
            "expectation-maximisation, in place of the original's Gibbs sampling, from a blend of "
            "anchor words' topics and a mixture of multinomials."
        )

    def fit(self, task: Task[BitermParams]) -> Fit:
        from topictk_models.biterm.fitting import fit

        return fit(task)

    def predict(self, fit: Fit, task: Task[BitermParams]) -> Floats:
        from topictk_models.biterm.fitting import predict

        return predict(fit, task)

    def memory(self, size: Size, k: int, params: BitermParams) -> int:
        # An entry stands for about two tokens.
        tokens = 2 * size.entries
        start = spectrum_bytes(max(size.rows, tokens // params.window), size.columns, k)
        passes = 8 * k * (3 * size.rows + (parts_for(tokens, size.columns) + 10) * size.columns)
        return 20 * tokens + 80 * (size.rows + size.columns) + max(start, passes)


@hookimpl
def topictk_backends() -> list[Biterm]:
    return [Biterm()]
