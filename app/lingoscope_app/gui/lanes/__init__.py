"""Views of a recording, one above another on one time axis."""
