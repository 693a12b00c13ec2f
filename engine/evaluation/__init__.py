"""What `sixteen evaluate` measures: how well a system predicts held-out songs, and what its own verses are like."""
