"""From evidence to curves, a verdict and a timeline."""
