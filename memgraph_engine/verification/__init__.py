"""`mge doctor --verify`: whether the graph's invariants hold."""
