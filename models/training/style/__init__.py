"""Adapting a shipped pack to an operator's lyrics."""
