"""Decoding, resampling and finding speech."""
