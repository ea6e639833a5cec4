"""The kernels that work out an equity within one deal. They take a deal at a time, and its run-outs are the lanes.

`listing` lists a deal's run-outs, `cache` remembers results, and `equities` ranks the hands on each run-out.
"""
