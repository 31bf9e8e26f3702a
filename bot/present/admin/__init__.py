"""What a server's admins are told."""
