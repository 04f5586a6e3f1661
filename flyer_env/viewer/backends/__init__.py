"""Output backends: SVG, HTML, pixel arrays, GIF, text and a window."""
