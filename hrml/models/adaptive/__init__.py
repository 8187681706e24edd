"""A WASD network that chooses its neurons from the data."""
