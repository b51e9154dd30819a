"""The project as a whole: opening it, its speakers, recordings, trash and exports."""
