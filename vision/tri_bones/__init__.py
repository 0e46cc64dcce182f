"""Reading a layout of printed Tri-bones tiles."""
