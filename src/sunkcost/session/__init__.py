"""One game at a person's pace: what the web app and the terminal share."""
