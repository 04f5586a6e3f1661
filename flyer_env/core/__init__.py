"""The compiled, rule-neutral core: state, dice, geometry, legal actions and the driver."""
