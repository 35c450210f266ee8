"""Reading pages: the engine, its training, and the jobs that run it."""
