"""Built-in datasets and the user's own file."""
