"""The `sixteen` command."""
