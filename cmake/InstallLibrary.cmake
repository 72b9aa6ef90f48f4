# The core, for find_package(Clyde): its libraries and headers, less what only the helper programs run.

get_directory_property(core_targets DIRECTORY core BUILDSYSTEM_TARGETS)
list(FILTER core_targets INCLUDE REGEX "^clyde_")
list(FILTER core_targets EXCLUDE REGEX "^clyde_(pch.*|runtime|language|simulator.*)$")

add_library(clyde_core INTERFACE)
target_link_libraries(clyde_core INTERFACE ${core_targets})
target_compile_features(clyde_core INTERFACE cxx_std_20)
set_target_properties(clyde_core PROPERTIES EXPORT_NAME core)
set_target_properties(clyde_base PROPERTIES INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>)

install(TARGETS clyde_core ${core_targets} EXPORT ClydeTargets
    ARCHIVE DESTINATION ${home}/static COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clyde)
install(DIRECTORY core/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clyde COMPONENT library
    FILES_MATCHING PATTERN *.h REGEX "/core/(runtime|language|simulator|capture/layer)$" EXCLUDE)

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
