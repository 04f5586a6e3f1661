"""Code that the rule sets share: deployment, ground moves, objectives, observations and candidate features."""
