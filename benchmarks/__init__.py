"""Side-by-side measurements on real data. The figures are in docs/performance.md and docs/quality.md."""
