"""Many rows: the one resumable runner, and the files that it reads and writes."""
