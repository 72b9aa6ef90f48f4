add_compile_definitions(CLYDE_VERSION="${PROJECT_VERSION}")
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(gui)
