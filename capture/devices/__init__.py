"""Live sensors. Each adapter is one connection to its device; `live` keeps it fresh and connected."""
