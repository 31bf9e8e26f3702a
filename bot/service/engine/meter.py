"""Where the service reports on its work, for a host who collects metrics."""


class Meter:
    """Ignores all that it is told. A subclass takes its place when metrics are turned on."""

    def judged(self, verdict: str, seconds: float) -> None:
        """What became of an answer, and how long that took, with its wait and its commit."""

    def committed(self, seconds: float) -> None:
        """A game's write has reached the disk."""
