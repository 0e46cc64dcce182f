"""The sensor rig as a witness: its channels read as holes, alone or beside the camera."""
