"""Ways to build the lines of a plane, one a file."""
