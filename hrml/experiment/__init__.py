"""Runs the chain from a config to a run's folder."""
