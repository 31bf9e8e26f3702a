"""The words that belong to one way of playing."""
