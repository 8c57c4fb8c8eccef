"""OpenClaw: its plugin, whose JavaScript only passes events on, and its install."""
