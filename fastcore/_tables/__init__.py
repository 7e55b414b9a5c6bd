"""The table reader, in three stages.

`read_table` turns a file into rows of cells. A `Body` tells their content from titles, header and
labels, and knows no engine. Each engine's ``_io`` then says what the content means.
"""
