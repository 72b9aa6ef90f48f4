# Benchmarks are built with the tests but run only by scripts/benchmark.
