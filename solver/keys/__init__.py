"""Naming a solution's idea, so that two spellings of it are known to be the same."""
