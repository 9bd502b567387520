"""Two traces in, findings out. It runs nothing. `stages.match_traces` is the whole of it."""
