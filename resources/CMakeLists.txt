# Programs find these folders at ../share/clyde, relative to themselves.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/clyde)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/clyde/examples SYMBOLIC)
