"""What Part 4 needs round its formulas: tokenisers, a search task, and models on disk."""
