"""The parts of `step`: one file for each thing that can happen to a game."""
