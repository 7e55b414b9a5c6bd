"""The methods, one a file, and the choice among them.

`walk`, `huge`, `lanes` and `table` answer queries, `laps` and `tree` write the whole order, and
`small` does either where there is too little work to plan. `choice` picks one by the estimates in
`cost`, which also shares many walks among threads. `by_rule` serves rules, with `periodic`,
`lives`, `ranks` and `tree`. `outlasting` searches for a k.
"""
