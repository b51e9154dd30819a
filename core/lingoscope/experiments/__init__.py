"""The two papers' experiments, rerun on any corpus."""
