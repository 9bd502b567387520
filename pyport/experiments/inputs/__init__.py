"""Other data for two programs: what they read, and changes to it that are worth a run."""
