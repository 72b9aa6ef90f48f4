# What `cmake --install` and the packages hold.
#
# The programs go to lib/clyde/bin, where they find each other and ../share/clyde as they do in the build tree.
# Every link is relative, so an installation can be moved.

include(GNUInstallDirs)
set(home lib/clyde)
set(generated ${PROJECT_BINARY_DIR}/packaging)

# Installs NAME in FOLDER as a link to TO. Both are relative to the prefix.
function(clyde_install_link folder name to component)
    file(RELATIVE_PATH relative /${folder} /${to})
    file(MAKE_DIRECTORY ${generated}/links/${folder})
    file(CREATE_LINK ${relative} ${generated}/links/${folder}/${name} SYMBOLIC)
    install(FILES ${generated}/links/${folder}/${name} DESTINATION ${folder} COMPONENT ${component})
endfunction()

# Installs what a command, or a pipeline of them, prints at that time.
function(clyde_install_output folder name component)
    list(JOIN ARGN "]] [[" words)
    string(REPLACE "[[|]]" "COMMAND" command "[[${words}]]")
    install(CODE "file(REMOVE [[${generated}/${name}]])
        execute_process(COMMAND ${command} OUTPUT_FILE [[${generated}/${name}]] COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT ${component})
    install(FILES ${generated}/${name} DESTINATION ${folder} COMPONENT ${component})
endfunction()

# The command line.

set(programs clyde clyde-language clyde-runner clyde-capture clyde-simulator)
# Only the archives have libraries in ../lib. There they also serve one another, but never a driver in the runner.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../lib BUILD_WITH_INSTALL_RPATH ON)
target_link_options(clyde PRIVATE LINKER:--disable-new-dtags)
target_link_options(clyde-language PRIVATE LINKER:--disable-new-dtags)
target_link_options(clyde-simulator PRIVATE LINKER:--disable-new-dtags)
install(TARGETS ${programs} clyde-remote DESTINATION ${home}/bin COMPONENT cli)
clyde_install_link(${CMAKE_INSTALL_BINDIR} clyde ${home}/bin/clyde cli)

file(GLOB resource_folders ${PROJECT_BINARY_DIR}/share/clyde/*)
foreach(link ${resource_folders})
    file(REAL_PATH ${link} folder)
    get_filename_component(name ${link} NAME)
    install(DIRECTORY ${folder}/ DESTINATION share/clyde/${name} USE_SOURCE_PERMISSIONS COMPONENT cli)
endforeach()
clyde_install_link(${home}/share clyde share/clyde cli)

set(generate $<TARGET_FILE:clyde> --generate)
clyde_install_output(${CMAKE_INSTALL_MANDIR}/man1 clyde.1.gz cli ${generate} man | gzip -9n)
clyde_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions clyde cli ${generate} bash)
clyde_install_output(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _clyde cli ${generate} zsh)
clyde_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d clyde.fish cli ${generate} fish)

set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/clyde)
clyde_install_link(${documents} docs share/clyde/manual cli)
install(FILES README.md CHANGELOG.md ${desktop}/copyright DESTINATION ${documents} COMPONENT cli)

# The window.

set_target_properties(clyde-gui PROPERTIES INSTALL_RPATH $ORIGIN/../lib BUILD_WITH_INSTALL_RPATH ON)
target_link_options(clyde-gui PRIVATE LINKER:--disable-new-dtags)
install(TARGETS clyde-gui DESTINATION ${home}/bin COMPONENT window)
clyde_install_link(${CMAKE_INSTALL_BINDIR} clyde-gui ${home}/bin/clyde-gui window)
clyde_install_output(${CMAKE_INSTALL_MANDIR}/man1 clyde-gui.1.gz window gzip -9nc ${desktop}/clyde-gui.1)
install(FILES ${desktop}/clyde-gui.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT window)
install(FILES ${desktop}/clyde.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages COMPONENT window)
install(FILES ${desktop}/org.clyde.Clyde.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo COMPONENT window)
install(FILES resources/icons/logo.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps
    RENAME clyde.svg COMPONENT window)

include(cmake/InstallLibrary.cmake)
include(cmake/InstallPackages.cmake)
