"""The three classifiers of the OCR-PT-CT paper, for comparing. Each is exported as an embedder and a table."""
