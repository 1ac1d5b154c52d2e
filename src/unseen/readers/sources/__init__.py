"""Step 1: files and pipes into bytes, decompressed, and into UTF-8."""
