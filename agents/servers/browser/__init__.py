"""`flyer play`: a human against any player, on a local web page."""
