"""topictk against its peers, with quality beside every time. See `python -m benchmarks --help`."""
