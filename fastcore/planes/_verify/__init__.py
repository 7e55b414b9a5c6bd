"""Deciding whether a table of lines is a plane. `verdict` checks the input and picks a method.

Once each line holds distinct points in range, one condition is left: *no two lines share two
points*. The lines then cover as many pairs of points as there are, none twice, so any two points
lie on exactly one line; with these counts, that is the definition of a plane. `bad_pairs` proves
that condition or tests it at random, and `coordinates` proves it far faster for a Desarguesian
plane.
"""
