"""Who may do what: the secrets, the people who have shown one, and the checks on each request."""
