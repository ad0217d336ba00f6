"""The AG-UI endpoint: reading a request, and all that the bridge needs around it."""
