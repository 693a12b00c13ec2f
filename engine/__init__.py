"""Turns a request into a result: the queue, the worker, the verse search, the judge and the card."""
