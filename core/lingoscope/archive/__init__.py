"""Many recordings as a catalogue: their results, people's decisions, filters, exports and copies."""
