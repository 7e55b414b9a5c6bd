"""The audit: counting shuffles, and testing the counts."""
