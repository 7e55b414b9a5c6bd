"""Learning recall from logged games: their turns, training and scoring."""
