"""The recipe for the built-in models' heads."""
