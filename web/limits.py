"""What the server refuses beyond. Each is well above what a bar needs."""

#: An action or a header is a few hundred bytes.
BODY_BYTES = 64 * 1024
#: A phone's photo is 3 to 12 MB, and a route may take two.
UPLOAD_BYTES = 40 * 1024 * 1024
HEADER_BYTES = 32 * 1024
KEY_CHARACTERS = 200

#: Every open stream holds a thread, so the pool is larger than all the streams together.
STREAMS = 120
WALL_STREAMS = 8
THREADS = 160

#: Wrong codes, PINs or tokens within `GUESS_WINDOW_S`: from one address, and from the whole network.
GUESSES_EACH = 8
GUESSES_ALL = 40
GUESS_WINDOW_S = 60.0
