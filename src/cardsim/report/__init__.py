"""Show results to people. Everything here is made from the tables and their structure, and knows no game.

- `text` is `report.txt` and its summary for the terminal, and `notebook` is the summary that Jupyter shows.
- `chart_choice` decides which kind of chart suits some results.
- `distribution` sorts estimates whose labels have no order, for a distribution curve.
- `page` draws those charts in `report.html`, and `plots` draws them with Matplotlib.
- `captions` says what a chart or a table measures and how a run ended, and shortens long texts.
- `scenario_rows` gathers each scenario's rows, and combines those of a sweep.
- `ranking` orders the options of a comparison, and words the verdict on its leader. `leads` lays out opening leads.
- `coverage` says what a report leaves out of a large study.
- `rows` has the helpers for table rows that these share.
"""
