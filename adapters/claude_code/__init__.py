"""Claude Code: its plugin, its events, its transcripts and its install."""
