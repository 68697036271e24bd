"""Everything a judge needs for one document, as a Markdown file or as chat messages."""
