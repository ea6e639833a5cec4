"""From syntax trees to a graph of kernel calls, and from that graph to a program."""
