"""Recording takes that survive a crash, prompting speakers, and identifying live."""
