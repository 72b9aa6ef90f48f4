# clyde-remote is the runner that goes onto other machines. It needs only the C library and an OpenCL loader there.
# The local runner stays apart from it, since that shares the C++ library with the simulator.

set(runner_folder ${PROJECT_SOURCE_DIR}/app/helpers/runner)

add_library(clyde_built_in OBJECT ${runner_folder}/built_in/libraries.cpp)
target_link_libraries(clyde_built_in PRIVATE fmt::fmt-header-only tomlplusplus::tomlplusplus)
# Unoptimised, every function that other files expect of the libraries is emitted.
target_compile_options(clyde_built_in PRIVATE -O0 -ffunction-sections $<$<CXX_COMPILER_ID:GNU>:-fkeep-inline-functions>)

clyde_add_program(clyde-remote ${runner_folder} PRIVATE clyde_runtime clyde_remote clyde_built_in)
# This linker forgets what only unused code needs, which would ask for a newer C library.
target_link_options(clyde-remote PRIVATE -fuse-ld=bfd -static-libstdc++ -static-libgcc -s LINKER:--gc-sections)
find_library(xxhash_ARCHIVE NAMES libxxhash.a xxhash REQUIRED)
target_link_options(clyde-remote PRIVATE LINKER:--whole-archive,${xxhash_ARCHIVE},--no-whole-archive)
foreach(runner clyde-runner clyde-remote) # see temporary_files.cpp
    target_link_options(${runner} PRIVATE LINKER:--export-dynamic-symbol=mkostemp,--export-dynamic-symbol=mkostemps)
endforeach()
add_dependencies(clyde-runner clyde-remote)
target_link_libraries(clyde-runner PRIVATE clyde_remote)
