"""A model with its preprocessing, and the file that holds it."""
