"""Reports, the log channel, and what moderators can do."""
