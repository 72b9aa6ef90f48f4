# Benchmarks are built with the tests but run only by scripts/benchmark.

clyde_add_program(assist_benchmark assist PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(assist_benchmark clyde-runner clyde-language)

clyde_add_program(editor_benchmark editor PRIVATE clyde_gui_panels clyde_test_support)
clyde_add_program(window_benchmark window PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(window_benchmark clyde-gui clyde-runner clyde_typist)
