"""What code can read of English without a model: figures, dates, word stems and the language itself."""
