"""The rules of play, with no I/O. Times are milliseconds since 1970, and are always passed in."""
