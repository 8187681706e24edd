"""From a table of cells to features, an outcome and splits that do not leak."""
