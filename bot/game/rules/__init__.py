"""The rules of each action that `step` can be given, and what they have in common."""
