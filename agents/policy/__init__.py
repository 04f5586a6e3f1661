"""The policy network, its storage, and the players built on it."""
