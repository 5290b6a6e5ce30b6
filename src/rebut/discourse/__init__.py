"""Discourse units, the RST relations that join them, and the weights those give to rules."""
