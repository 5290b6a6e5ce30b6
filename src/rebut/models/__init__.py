"""The models that read text. Each is imported from its own module, so none loads until it is needed."""
