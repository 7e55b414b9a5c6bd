"""Join, meet and duality: one `interface`, answered `by_table` or `by_coordinates`."""
