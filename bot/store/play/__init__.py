"""The queries about games, and about what their players have seen and are owed."""
