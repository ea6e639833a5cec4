"""Run, resume, merge, inspect and export studies. Nothing is imported here, so a command loads only its own part."""
