"""The Policy and its file. Units and dates become numbers here."""
