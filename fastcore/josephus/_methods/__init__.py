"""The methods, one a file, and the choice among them.

`walk`, `huge`, `lanes` and `table` answer queries, and `laps` and `tree` write the whole order.
`choice` picks one by the estimates in `cost`, and `fuel` runs long walks in short rounds.
"""
