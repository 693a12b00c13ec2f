"""Tournaments, weekly rounds, seasons, and who may vote."""
