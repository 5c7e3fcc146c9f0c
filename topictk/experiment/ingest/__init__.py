"""From files to a corpus: where the readers meet the text pipeline."""

from topictk.experiment.ingest.new import read_new
from topictk.experiment.ingest.preview import Survey, survey
from topictk.experiment.ingest.training import input_files, read_corpus

__all__ = ["Survey", "input_files", "read_corpus", "read_new", "survey"]
