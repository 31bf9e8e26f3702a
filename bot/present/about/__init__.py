"""The bot about itself: its commands, how to play, and what it stores."""
