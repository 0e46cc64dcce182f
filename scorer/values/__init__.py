"""The things on the table, which the cameras and the rules both speak of."""
