"""A deck as a PDF: where symbols go on a card, and how words and pictures are drawn."""
