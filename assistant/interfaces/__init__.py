"""The command line, the terminal, the JSON protocol and replays: thin skins over `Conversation.say`."""
