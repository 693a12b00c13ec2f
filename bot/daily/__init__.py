"""Daily verses."""
