"""Reading labelled speech in the layouts that corpora come in, and checking it."""
