"""What the engines share: compilation, vectors, argument checks, randomness and files."""
