"""Deck files: telling a table's layout, headers and labels, and reading its cards."""
