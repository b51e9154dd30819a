"""The Identify workspace: open a recording, see it, and learn its language."""
