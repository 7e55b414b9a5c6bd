"""The tests for hands: some of the items, drawn without replacement."""
