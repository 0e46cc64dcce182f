"""One module for each group of pages. Each defines `blueprint`, and may define `LINKS` for the menu."""
