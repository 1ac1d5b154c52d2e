"""Step 4: clean the rows, leave out their totals, and count them into samples."""
