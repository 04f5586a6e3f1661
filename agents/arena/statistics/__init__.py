"""Scores and ratings, with confidence intervals."""
