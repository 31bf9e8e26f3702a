"""Results in, words and pictures out. Every sentence that a user reads is in this package."""
