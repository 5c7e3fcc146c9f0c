"""topictk's models as scikit-learn estimators, and scikit-learn's clusterers as topictk backends."""

from topictk.sklearn.adapter import clusterer_backend
from topictk.sklearn.kmeans import SphericalKMeans
from topictk.sklearn.lda import LDA
from topictk.sklearn.vectorizer import Vectorizer

__all__ = ["LDA", "SphericalKMeans", "Vectorizer", "clusterer_backend"]
