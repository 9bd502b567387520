"""Notice the port's random draws, and give it R's in their place.

Hooks in `generators` and `libraries` pass each call to `table`, as a request in the terms of R's
distributions (`laws`). `dealer` keeps a pile of values for each of R's calls, and answers from the
pile that fits best (`offers`).
"""
