"""Image and PDF files as upright pages of pixels, and pages as tiles. No Django."""
