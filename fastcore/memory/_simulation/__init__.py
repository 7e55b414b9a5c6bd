"""Playing many games: the referees, runs, and their results."""
