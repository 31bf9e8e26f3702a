"""The words of the command line and of the terminal game."""
