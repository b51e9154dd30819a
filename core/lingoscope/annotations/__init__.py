"""Label files: Praat TextGrid, ELAN EAF, Audacity labels, RTTM, SRT and JSON."""
