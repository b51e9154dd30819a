"""The Train workspace: corpora, training runs, teaching a language, and the model library."""
