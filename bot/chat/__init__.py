"""The Discord front end, and the only importer of discord.py."""
