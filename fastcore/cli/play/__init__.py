"""``fastcore memory play``: the game in a terminal."""
