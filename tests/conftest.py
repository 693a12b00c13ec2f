import os

import pytest

# On a busy machine, torch's threads spend their time waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def away_from_the_operators_settings(monkeypatch, tmp_path_factory):
    """No test may find a real token, Redis or database, in the environment or in the checkout's .env."""
    for name in os.environ:
        if name.startswith(("DISCORD_", "GENIUS_", "SIXTEEN_")) or name in ("REDIS_URL", "DATABASE_URL"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path_factory.getbasetemp())
