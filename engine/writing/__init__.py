"""Writing a verse: the brief, the scheme, one backward search, and the planner that picks among its lines."""
