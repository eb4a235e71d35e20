"""Makes sprites from SVG, shapes and text, and keeps them in the atlas."""
