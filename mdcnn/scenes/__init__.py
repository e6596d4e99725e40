"""Scenes: what one holds, how it is drawn, its file, and the deck that presents several."""
