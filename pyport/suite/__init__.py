"""The bundled parity cases, declared once, run by `pyport check` and by pytest."""
