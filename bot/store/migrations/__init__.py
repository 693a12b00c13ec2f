"""Alembic's scripts, applied at start."""
