"""An OpenAI-compatible proxy that checks each reply of the model behind it."""
