"""Print deals as boards. `layouts` has a template for each format, and `printing` fills the templates in."""
