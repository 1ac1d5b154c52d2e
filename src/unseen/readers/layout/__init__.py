"""Step 3: what the columns mean, told from the first rows; or else the readings to offer."""
