"""Between samples: whether groups differ in diversity, and how far their kinds overlap."""
