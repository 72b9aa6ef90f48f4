# Runs while installing. Copies the libraries that `programs` and `modules` need to `library_folder`, and their
# licences to `licence_folder`. The C and C++ libraries stay the system's own, since its drivers use them too.

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules} RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX twice PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
foreach(name ${twice_FILENAMES})
    list(GET twice_${name} 0 library)
    list(APPEND libraries ${library})
endforeach()
foreach(library ${libraries})
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} library)
    file(INSTALL ${library} DESTINATION ${library_folder} TYPE FILE RENAME ${name})
    get_filename_component(name ${library} NAME)
    list(APPEND patterns "*/${name}")
endforeach()

execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners)
string(REGEX MATCHALL "\n[^:\n]+" packages "\n${owners}")
foreach(package ${packages})
    string(STRIP ${package} package)
    file(GLOB licence /usr/share/doc/${package}/copyright)
    if(licence)
        file(INSTALL ${licence} DESTINATION ${licence_folder}/${package})
    endif()
endforeach()
