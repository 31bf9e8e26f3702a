"""The words of a game in progress."""
