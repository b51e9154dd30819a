"""Charts, drawn once for the window, SVG, PNG and the report."""
