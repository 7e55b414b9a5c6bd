"""Users' shuffles, from logs, arrays, iterables and functions."""
