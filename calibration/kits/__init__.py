"""Things to print at true size: boards, templates, tiles and cards."""
