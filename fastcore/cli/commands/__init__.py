"""The commands: a module for each group, which parses, calls an engine and prints."""
