"""One referee a board. Each turns settled readings into calls, with time passed in."""
