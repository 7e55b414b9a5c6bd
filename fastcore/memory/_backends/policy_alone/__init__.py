"""A player who is alone and picks at random, one game at a time, on a board of any size.

Alone, a player turns no card that it holds but to take its pair, and the only pair that it can
hold between moves is that of the card it saw last. So it needs far less bookkeeping than a seat of
the scalar simulator. A card is *barred* if it may not be picked: it is held, or gone.
"""
