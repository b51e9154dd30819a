"""Projects: recordings, speakers, labels, models and results in one folder."""
