add_compile_definitions(CLYDE_VERSION="${PROJECT_VERSION}")
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

clyde_add_program(clyde-language helpers/language PRIVATE clyde_language)

add_subdirectory(gui)
