"""Ablation of a player's reserve timing, flyer routing and flak placement, and plots of that behaviour."""
