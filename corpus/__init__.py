"""Projects and their members, editions and pages, the catalogue of texts, history and jobs."""
