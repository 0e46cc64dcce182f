"""The printed Tri-bones tile, and the table that it is played on."""
