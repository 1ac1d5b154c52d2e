"""The public functions, a file for each. They check their input and ask a design."""
