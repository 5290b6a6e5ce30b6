"""The reader that asks a chat model to read, and checks all that it writes."""
