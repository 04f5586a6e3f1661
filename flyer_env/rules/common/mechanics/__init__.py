"""Legal actions and state transitions."""
