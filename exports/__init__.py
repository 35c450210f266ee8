"""Every format that texts leave in, and named releases."""
