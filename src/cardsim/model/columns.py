"""The four tables' columns and their Arrow types. A sweep adds its own, and may take none of these names."""

_ERROR_BARS = {"stderr": "double", "ci_low": "double", "ci_high": "double", "exact": "string"}

COLUMNS = {
    "scenarios": {
        "scenario": "string",
        "game": "string",
        "method": "string",
        "deals": "int64",
        "matches": "int64",
        "probability": "double",
        **_ERROR_BARS,
        "stopped_by": "string",
        "message": "string",
        "setup_text": "string",
        "condition_text": "string",
        "by_text": "string",
    },
    "equity": {
        "scenario": "string",
        "player": "int64",
        "hand": "string",
        "group": "string",
        "matches": "int64",
        "win": "double",
        "tie": "double",
        "equity": "double",
        **_ERROR_BARS,
    },
    "averages": {
        "scenario": "string",
        "measure": "string",
        "group": "string",
        "matches": "int64",
        "mean": "double",
        **_ERROR_BARS,
        "stddev": "double",
        "min": "int64",
        "max": "int64",
    },
    "frequencies": {
        "scenario": "string",
        "measure": "string",
        "group": "string",
        "value": "int64",
        "value2": "int64",
        "label": "string",
        "label2": "string",
        "count": "int64",
        "share": "double",
        **_ERROR_BARS,
    },
}
