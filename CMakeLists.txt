cmake_minimum_required(VERSION 3.22)
project(Clyde VERSION 0.1.0 DESCRIPTION "The OpenCL kernel workbench" LANGUAGES C CXX)

option(CLYDE_WERROR "Treat compiler warnings as errors" OFF)
option(CLYDE_BUILD_TESTS "Build the tests and benchmarks" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(app)
include(cmake/RemoteRunner.cmake)
include(cmake/Install.cmake)

if(CLYDE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
