"""Questions about any database. The domain is generated from the schema."""
