"""From what a player typed to the expressions in it, ready to be judged."""
