"""Figures of merit, as pure functions of counts and scores."""
