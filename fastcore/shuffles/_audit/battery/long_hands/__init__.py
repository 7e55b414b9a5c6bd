"""The tests for hands from over 2,000 items, or for a few large ones."""
