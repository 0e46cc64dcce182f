"""A venue's tables, which meet on an MQTT broker."""
