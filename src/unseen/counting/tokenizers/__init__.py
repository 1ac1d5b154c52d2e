"""Cut text into items. `api` picks a `Tokenizer`; `edges`, `folding` and `utf8` are the kernels."""
