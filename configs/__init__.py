"""Built-in scenarios and training recipes."""
