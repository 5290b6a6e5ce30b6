"""The page on which a reviewer looks at a verdict and argues with it."""
