"""Files become text, and text becomes sentences, lists and tables that know their positions."""
