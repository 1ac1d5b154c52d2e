"""Huffman codes: whole bits for each symbol."""
