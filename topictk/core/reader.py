"""The contract for a reader."""

from topictk.core.component import Component


class Reader(Component):
    suffixes: tuple[str, ...] = ()
