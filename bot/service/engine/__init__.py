"""What every move runs on: a game's turn, its step, and the commit that comes before any news."""
