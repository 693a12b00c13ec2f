"""Community rap battles: the rules, their store, and how they look in Discord."""
