"""Job titles to ISCO-08 codes."""
