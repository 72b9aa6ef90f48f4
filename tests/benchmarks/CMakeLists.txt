# Benchmarks are built with the tests but run only by scripts/benchmark.

clyde_add_program(assist_benchmark assist PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(assist_benchmark clyde-runner clyde-language)

clyde_add_program(editor_benchmark editor PRIVATE clyde_gui_panels clyde_test_support)
clyde_add_program(window_benchmark window PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(window_benchmark clyde-gui clyde-runner clyde_typist)
clyde_add_program(statistics_benchmark statistics PRIVATE clyde_formats clyde_test_support)
clyde_add_program(data_views_benchmark data_views PRIVATE clyde_gui_views clyde_test_support)

clyde_add_program(instant_run_benchmark instant_run PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(instant_run_benchmark clyde-runner clyde-language)
clyde_add_program(plain_host device PRIVATE clyde_base OpenCL::OpenCL)

clyde_add_program(trace_benchmark trace PRIVATE clyde_test_support)
add_dependencies(trace_benchmark clyde)

clyde_add_program(script_benchmark script PRIVATE clyde_workflows clyde_test_support)
add_dependencies(script_benchmark clyde-runner clyde-language)

clyde_add_program(wide_benchmark wide PRIVATE clyde_gui_window clyde_test_support)
add_dependencies(wide_benchmark clyde)
