"""The use cases of playing: starting a game, moving in it, and seeing its solutions."""
