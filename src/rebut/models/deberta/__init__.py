"""DeBERTa-v3 without torch: `build` turns a checkpoint into int8 graphs, and `encoder` runs them."""
