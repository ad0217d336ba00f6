"""Statistical methods over the rows of a query. Only a worker imports these, since SciPy and statsmodels are large."""
