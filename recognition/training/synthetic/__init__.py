"""Generated pages in imitation of hand copies. NumPy and OpenCV; torch is not needed."""
