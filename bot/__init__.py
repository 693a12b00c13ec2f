"""Discord and the community's state."""
