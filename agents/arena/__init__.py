"""Matches, tournaments, army comparisons and sweeps, with confidence intervals."""
