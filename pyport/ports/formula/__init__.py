"""R's model formulas.

The contrasts and orthogonal polynomials are formulaic's. Its parser is not used: it runs the text
as Python, and its term algebra and choice of contrasts are not R's.
"""
