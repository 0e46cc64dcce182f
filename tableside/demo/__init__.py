"""Virtual tables that stand in for the camera, and the players who use them."""
