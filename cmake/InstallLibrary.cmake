# The core, for find_package(Clyde): workflows/run.h, with the headers and libraries that it leads to.

set(core_targets base system source data formats diagnostics device toml experiment plan draft trace protocol remote
    engine script workflows)
list(TRANSFORM core_targets PREPEND clyde_)

set(waiting workflows/run.h)
set(headers "")
while(waiting)
    list(POP_FRONT waiting header)
    if(NOT header IN_LIST headers)
        list(APPEND headers ${header})
        file(STRINGS core/${header} included REGEX "^#include \"")
        list(TRANSFORM included REPLACE "^#include \"(.+)\".*" "\\1")
        list(APPEND waiting ${included})
        cmake_path(GET header PARENT_PATH folder)
        install(FILES core/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clyde/${folder} COMPONENT library)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core/${header})
    endif()
endwhile()

add_library(clyde_core INTERFACE)
target_link_libraries(clyde_core INTERFACE ${core_targets})
target_compile_features(clyde_core INTERFACE cxx_std_20)
set_target_properties(clyde_core PROPERTIES EXPORT_NAME core)
set_target_properties(clyde_base PROPERTIES INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>)

install(TARGETS clyde_core ${core_targets} EXPORT ClydeTargets
    ARCHIVE DESTINATION ${home}/static COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clyde)

include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/Clyde)
configure_package_config_file(cmake/ClydeConfig.cmake.in ${generated}/ClydeConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS home)
write_basic_package_version_file(${generated}/ClydeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT ClydeTargets NAMESPACE Clyde:: DESTINATION ${package_folder} COMPONENT library)
install(FILES ${generated}/ClydeConfig.cmake ${generated}/ClydeConfigVersion.cmake DESTINATION ${package_folder}
    COMPONENT library)

# So that the linter reads the example too.
add_executable(library_example EXCLUDE_FROM_ALL docs/library-example/main.cpp)
target_link_libraries(library_example PRIVATE clyde_core)
target_compile_definitions(library_example PRIVATE CLYDE_HELPER_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
