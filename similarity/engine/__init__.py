"""The numeric core: arrays in, arrays out. Films are positions 0 to n - 1, in the order of their database keys."""
