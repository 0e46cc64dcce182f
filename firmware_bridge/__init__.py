"""The sensor rig: its sketch, line protocol, serial link and pins. Knows no games."""
