"""What a project stores: its strings, machine drafts and people's decisions. Nothing derived."""
