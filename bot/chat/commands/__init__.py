"""Slash commands and buttons by subject. Each takes the request, calls the service and replies."""
