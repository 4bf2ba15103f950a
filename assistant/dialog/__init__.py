"""A turn: `acts` reads the message, `policy` gives events, `state` folds them, `responses` replies."""
