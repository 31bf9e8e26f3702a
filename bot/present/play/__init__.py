"""The words of a game in progress, and of the scores that it leaves."""
