"""Published classifiers, for comparing. Each is exported as an embedder and a table."""
