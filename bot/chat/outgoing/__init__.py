"""Everything that is sent to a channel, and the pace at which it goes."""
