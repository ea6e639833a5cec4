"""Exact answers, by enumerating classes of deals.

Two deals are in one *class* if every feature that the questions use has the same value in both. The program runs on
one example of each class, weighted by the number of deals in it. The classes are found by meeting in the middle:

1. `pack_parts` cuts the pack into small parts, lists the *ways* to deal each part, and puts the parts into two halves.
2. `ways` combines the parts of a half one after another. Ways that agree on every feature, and on each seat's number
   of cards, are merged, which keeps their number small.
3. `classes` pairs each way for one half with each way for the other that fills the seats. Those pairs are the classes.
   There can be many millions, so they are not stored: a kernel goes through them.

Only the seats that the questions or the predeal ask about are dealt.
"""
