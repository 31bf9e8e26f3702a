"""Where the service reports on its work, for a host who collects metrics."""

from bot.game.events import Event


class Meter:
    """This one ignores all that it is told."""

    def judged(self, events: list[Event], seconds: float) -> None:
        """An answer's events, and the time from its arrival, through its wait and its commit."""

    def committed(self, seconds: float) -> None:
        """A game's write has reached the disk."""
