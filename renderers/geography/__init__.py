"""What a map knows of the Earth with no network: distances, towns (GeoNames) and outlines (Natural Earth)."""
