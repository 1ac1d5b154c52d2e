"""Fixed models, whose distributions are all given in advance. They know nothing of coders."""
