"""The audit: it tallies shuffles for each test in `tests`, and gives a verdict."""
