"""Logic mining: rules of up to three clauses over yes-or-no attributes."""
