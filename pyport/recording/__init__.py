"""Store R's answers, detect when they are stale, and replay them."""
