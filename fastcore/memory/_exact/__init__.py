"""Exact results: the length of a game under perfect play, and the duel."""
