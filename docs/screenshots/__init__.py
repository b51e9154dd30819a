"""The manual's pictures, made from real results: `python -m docs.screenshots [MODULE...]`."""
