"""Deciding whether something is a plane: the `verdict`, and one search for a fault in each file.

Each search takes an int32 table of lines of the right shape. Once no line is `malformed`, one
condition is left: *no two lines share two points*. The lines then cover as many pairs of points as
there are, none twice, so any two points lie on exactly one line; with these counts, that is the
definition of a plane. `bit_sets` proves that condition, `coordinates` does so far faster for a
Desarguesian plane, and `freivalds` tests it at random.
"""
