# CPack makes a .deb of everything, and a tarball of the command line with the libraries that it needs.

# The component "bundle" is for the tarball alone.
install(CODE "set(programs [[$<TARGET_FILE:clyde>;$<TARGET_FILE:clyde-runner>;$<TARGET_FILE:clyde-language>]])
    set(simulator [[$<TARGET_FILE:clyde-simulator>]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
    set(library_folder \"\${CMAKE_INSTALL_PREFIX}/${home}/lib\")
    set(licence_folder \"\${CMAKE_INSTALL_PREFIX}/${documents}/bundled\")
    include([[${CMAKE_CURRENT_LIST_DIR}/InstallBundle.cmake]])" COMPONENT bundle EXCLUDE_FROM_ALL)
install(FILES ${clang_include_folder}/opencl-c-base.h ${clang_include_folder}/opencl-c.h DESTINATION ${home}/include
    COMPONENT bundle EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)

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
