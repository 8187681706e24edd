"""Estimators. They know arrays and frames, never configs, paths or the console."""
