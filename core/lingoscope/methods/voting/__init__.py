"""What the voting networks share: inputs, stopping, the tally and its projection."""
