"""Plane files, one kind a module: `rows` of a table, or `matrices`. `files` chooses which."""
