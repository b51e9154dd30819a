"""The classifiers, each of which turns speech into evidence, and their files."""
