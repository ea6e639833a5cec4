"""What the user typed, and how to tell them about a mistake in it.

- `located`: reads and decodes files, as `Text` that knows its file and line.
- `keys`: how a key of a study declares the shape of its value.
- `entry`: a value in a study, read according to that shape; also numbers and times as people type them.
- `warnings`: warnings about input that is legal but likely a mistake.
- `sharing`: lets the scenarios of a study share what has been read.
"""
