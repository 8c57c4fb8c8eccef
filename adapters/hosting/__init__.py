"""What the adapters of Hermes, Claude Code and OpenClaw have in common."""
