"""The environment through stable-baselines3's interface."""
