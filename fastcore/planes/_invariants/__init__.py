"""What tells planes apart: being Desarguesian, the p-rank, collineations and isomorphisms."""
