"""Where the rules meet the store: take a game's turn, load it, step it, commit, return events."""
