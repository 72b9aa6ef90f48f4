# CPack makes a .deb of everything, and a tarball of the command line with the libraries that it needs.
# scripts/bundle adds the window to that.

# Installs the libraries that programs and loadable modules need.
function(clyde_install_libraries component programs modules)
    install(CODE "set(programs [[${programs}]])
        set(modules [[${modules}]])
        set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
        set(library_folder \"\${CMAKE_INSTALL_PREFIX}/${home}/lib\")
        set(licence_folder \"\${CMAKE_INSTALL_PREFIX}/${documents}/bundled\")
        include([[${PROJECT_SOURCE_DIR}/cmake/InstallBundle.cmake]])" COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()

clyde_install_libraries(bundle "$<TARGET_FILE:clyde>;$<TARGET_FILE:clyde-runner>;$<TARGET_FILE:clyde-language>"
    $<TARGET_FILE:clyde-simulator>)
install(FILES ${clang_include_folder}/opencl-c-base.h ${clang_include_folder}/opencl-c.h DESTINATION ${home}/include
    COMPONENT bundle EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)

set(plugin_files)
foreach(plugin platforms/libqxcb platforms/libqoffscreen platforminputcontexts/libcomposeplatforminputcontextplugin
        imageformats/libqjpeg)
    get_filename_component(kind ${plugin} DIRECTORY)
    list(APPEND plugin_files ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}.so)
    install(FILES ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}.so DESTINATION ${home}/plugins/${kind}
        COMPONENT window-bundle EXCLUDE_FROM_ALL)
endforeach()
clyde_install_libraries(window-bundle $<TARGET_FILE:clyde-gui> "${plugin_files}")
install(FILES ${desktop}/qt.conf DESTINATION ${home}/bin COMPONENT window-bundle EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME clyde)
set(CPACK_PACKAGE_CONTACT "Clyde maintainers <maintainers@clyde.example>" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL kernel workbench")
set(CPACK_PACKAGE_DESCRIPTION "Write a kernel, press Run, and see its data, its time and its mistakes, with no
host code. Clyde is a desktop editor and a command line that build, run, check,
trace, time and tune OpenCL kernels, on this machine or over ssh.")
set(CPACK_PACKAGE_FILE_NAME clyde-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# dpkg-shlibdeps finds the libraries. The rest is what programs load, read or start as they run.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd, libclang-common-${llvm_version}-dev, qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openssh-client, clang-${llvm_version}, clang-format-${llvm_version}, qt6-wayland, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ssh-askpass")

string(TIMESTAMP today "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(CONFIGURE OUTPUT ${generated}/changelog CONTENT
    "clyde (${PROJECT_VERSION}) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${today}\n")
clyde_install_output(${documents} changelog.gz debian gzip -9nc ${generated}/changelog)
install(FILES ${desktop}/lintian-overrides DESTINATION ${CMAKE_INSTALL_DATADIR}/lintian/overrides RENAME clyde
    COMPONENT debian)

file(CONFIGURE OUTPUT ${generated}/ForGenerator.cmake @ONLY CONTENT [=[
if(CPACK_GENERATOR STREQUAL "TGZ")
    set(CPACK_INSTALL_CMAKE_PROJECTS "@PROJECT_BINARY_DIR@;Clyde;cli;/;@PROJECT_BINARY_DIR@;Clyde;bundle;/")
endif()
]=])
set(CPACK_PROJECT_CONFIG_FILE ${generated}/ForGenerator.cmake)
include(CPack)
