"""What any program needs, and nothing about Battleship: files, stored formats, specs and users' classes."""
