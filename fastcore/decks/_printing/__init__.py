"""A deck in print: where symbols go on a card, how words and pictures are drawn, and the files."""
