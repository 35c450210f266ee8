"""The models that a project can read with: choosing, fine-tuning, importing and exporting them."""
