# Benchmarks are built with the tests but run only by scripts/benchmark.

clyde_add_program(editor_benchmark editor PRIVATE clyde_gui_panels clyde_test_support)
