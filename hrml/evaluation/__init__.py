"""Metrics, intervals, significance tests and fairness."""
