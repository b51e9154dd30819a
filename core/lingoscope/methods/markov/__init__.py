"""What Nakagawa and Reyes's methods share: frames, Gaussian acoustic models, their training, and fusion."""
