"""From the results that differ to the statement of the port that is wrong."""
