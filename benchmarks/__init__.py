"""Side-by-side measurements on real data. docs/performance.md has the figures and what the data folder holds."""
