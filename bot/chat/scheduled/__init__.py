"""What the bot does because time has passed, rather than because somebody asked."""
