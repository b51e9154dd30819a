"""Measuring models on corpora: figures, comparisons, charts and reports."""
