"""Filtering, exporting and sorting the results for many files."""
