"""Views of a Report for people."""
