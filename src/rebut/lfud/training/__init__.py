"""Fine-tuning on prompts and answers."""
