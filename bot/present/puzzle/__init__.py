"""Words about a puzzle itself, in a game or out of one: its level, solutions and verdicts."""
