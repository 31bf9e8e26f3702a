"""What a host uses: starting the bot, watching its health, and checking its setup."""
