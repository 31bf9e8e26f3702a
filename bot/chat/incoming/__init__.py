"""What Discord tells the bot unasked: messages in chat, and the servers that it is in."""
