"""Whole folders in Identify: a table of results to sort, filter, export and copy."""
