"""Methods that start from published weights, which are downloaded by name or loaded from a folder."""
