# Programs find these folders at ../share/clyde, relative to themselves.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/clyde)
foreach(folder cluster examples lessons)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/clyde/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/clyde/manual SYMBOLIC)
