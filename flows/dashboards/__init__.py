"""What a dashboard needs of its sources: what its filters offer, and its tiles under those filters."""
