"""Direct sampling: deal only the hands that have a chance to meet a rare condition.

- `intervals` evaluates the condition with interval arithmetic, to rule out classes of one seat's hands.
- `seat_hands` collects and counts the hands that are left for a seat.
- `seat_pairs` finds which shapes, or totals of points, two seats can have together.
- `second_seat` works out how a second seat can be drawn to fit, once the first has its hand.
- `seat_choice` compares those options, and picks the one that draws the fewest deals.
- `sampling` describes how the deals are then drawn, and joins the kernels.
- `first_seat` builds the tables for the first hand, and `distributions` those for any weighted draw.
"""
