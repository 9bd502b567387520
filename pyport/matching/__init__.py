"""Match two traces and return findings, running nothing. Start at `stages.match_traces`."""
