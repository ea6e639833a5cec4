"""From a YAML file or a dict to scenarios that are ready to run. Every mistake is found here."""
