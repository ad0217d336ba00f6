"""An answer is one graph: its inputs, formulas and queries, and which of them reads which."""
