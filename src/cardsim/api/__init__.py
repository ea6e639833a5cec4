"""The one layer that wires the others together. It imports nothing here, so a command loads only its own part.

- What Python users call: `studies`, `results`, `answers` and `solving`.
- A study's way, in order: `running`, with `upgrading`, `resuming` and `progress`; then `finishing` and `reporting`.
- On a folder that has been run into: `inspecting`, `merging` and `exporting`.
- With no folder: `asking` and `forecasting` for a scenario, `dealer` and `script_deals` for a script.
- Before there is a study: `starting`.
"""
