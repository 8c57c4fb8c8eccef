"""For hosts that start a process for each event. That process hands the event to one shared `mge serve`."""
