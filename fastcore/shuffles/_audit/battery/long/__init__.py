"""The tests for few, long permutations. Each can judge a single one."""
