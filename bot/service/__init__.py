"""Every use case, reads included. Front ends call these, and never the store."""
