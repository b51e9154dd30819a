"""What the lanes draw, computed for any stretch at any zoom in memory that does not grow."""
