"""What Nakagawa and Reyes's methods share: frames, Gaussian sources, their training, and fusion."""
