"""Who speaks which language how much, and how they switch."""
