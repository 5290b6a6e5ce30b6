"""What a reader sees of Markdown, with each character traced to its place in the source."""
