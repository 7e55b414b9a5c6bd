"""The game: boards, the rules in Python and for kernels, what players see, and logs."""
