"""Front ends: samples in, feature frames out."""
