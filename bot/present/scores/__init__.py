"""The words of the scores that games leave behind."""
