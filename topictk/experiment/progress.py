"""What a run says of its progress. This base says nothing."""


class Progress:
    def stage(self, title: str) -> None:
        """A new part of the work begins."""

    def advance(self, done: float) -> None:
        """This share of the stage is done. It may be called from any thread."""
