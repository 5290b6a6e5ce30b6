"""Changes to a policy that its owner can make without writing its notation. Each gives a new Policy."""
