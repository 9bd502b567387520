"""The port's random draws: `noticing` them, and giving it R's in their place.

Hooks on `generators` and `libraries` bring each call to the `table`, in the terms of R's `laws`.
The `dealer` holds a pile for each source of R's, and deals from the one that `offers` the best.
"""
