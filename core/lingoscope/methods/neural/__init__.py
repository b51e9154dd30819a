"""The neural method: Whisper's encoder, one step of its decoder, and a trained head."""
