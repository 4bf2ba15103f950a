"""The knowledge base: schema, build, importers, name index, and the query algebra with its compiler."""
