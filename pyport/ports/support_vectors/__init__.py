"""Support vector machines.

The package is not called `svm`, because `pyport.ports.svm` is the function.
"""
