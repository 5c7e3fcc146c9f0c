"""Each module here is a race: a one-line docstring, and `race(bench)`, which yields tables.

Import a peer inside the function that uses it, so that the other races run without it.
"""
