"""All that depends on the operating system: processes, and what they do to files.

`host.py` has the one that this runs on, and there is a file for each.
"""
