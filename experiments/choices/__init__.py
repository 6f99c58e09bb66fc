"""What players choose before they play: a build, a character or a route."""
