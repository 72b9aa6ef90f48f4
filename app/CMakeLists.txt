add_compile_definitions(CLYDE_VERSION="${PROJECT_VERSION}")
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

clyde_add_program(clyde-language helpers/language PRIVATE clyde_language)

clyde_add_program(clyde-runner helpers/runner PRIVATE clyde_runtime)
add_dependencies(clyde-runner clyde-simulator)

clyde_add_program(clyde cli PCH clyde_pch_qt_light
    PRIVATE clyde_bench clyde_capturing clyde_export clyde_html_report clyde_lsp clyde_tune CLI11::CLI11)
add_dependencies(clyde clyde-runner clyde-language)

add_subdirectory(gui)
