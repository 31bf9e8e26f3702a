"""Showing a solution as a tutor would: how it is written, its steps, and hints toward it."""
