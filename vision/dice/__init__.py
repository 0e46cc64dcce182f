"""Finding dice in a picture and reading their top faces."""
