"""Rebuilds the weights of the local fallacy finder."""
