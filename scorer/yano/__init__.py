"""The games played with Yano's eight spheres and seven holes."""
