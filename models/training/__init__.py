"""From corpora to a pack: prepare (CPU), fit (any device, torch alone), assemble."""
