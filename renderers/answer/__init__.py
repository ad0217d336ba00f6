"""An answer as a document: Markdown into parts, and figures in prose."""
