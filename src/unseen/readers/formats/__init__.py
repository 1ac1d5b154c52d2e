"""Step 2: bytes and frames into cells, by library. Nothing here says what a cell means."""
