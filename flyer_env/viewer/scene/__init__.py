"""The backend-independent description of an image."""
