"""The words of /prob, /d7 and /jamaica odds."""
