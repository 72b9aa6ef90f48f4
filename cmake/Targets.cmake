# Each source folder is one target. These functions define them.

# The moc of Qt 6.4 cannot parse <concepts> as a first include; its include guard hides it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# A precompiled header that several targets share. They get its OPTIONS, since GCC refuses one that was made with others.
function(clyde_add_pch name)
    cmake_parse_arguments(ARG "" "" "HEADERS;LINK;OPTIONS" ${ARGN})
    set(empty ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    file(CONFIGURE OUTPUT ${empty} CONTENT "")
    add_library(${name} OBJECT ${empty})
    target_link_libraries(${name} PRIVATE fmt::fmt tl::expected ${ARG_LINK})
    target_compile_options(${name} PUBLIC ${ARG_OPTIONS})
    target_precompile_headers(${name} PRIVATE
        <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
        <string> <thread> <unordered_map> <variant> <vector> <fmt/format.h> <tl/expected.hpp> ${ARG_HEADERS})
endfunction()

# Gives TARGET the sources directly inside FOLDER and links it. MOC runs Qt's meta-object compiler.
function(clyde_fill_target target folder)
    cmake_parse_arguments(ARG "MOC" "PCH" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    set_target_properties(${target} PROPERTIES AUTOMOC ${ARG_MOC} LINKER_LANGUAGE CXX)
    if(NOT ARG_PCH)
        set(ARG_PCH clyde_pch)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${ARG_PCH})
    target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${ARG_PCH},INTERFACE_COMPILE_OPTIONS>)
endfunction()

function(clyde_add_library target folder)
    add_library(${target} STATIC)
    clyde_fill_target(${target} ${folder} ${ARGN})
endfunction()

function(clyde_add_program target folder)
    add_executable(${target})
    clyde_fill_target(${target} ${folder} ${ARGN})
endfunction()

# Lets TARGET include NAME, a list of string literals that hold the files matching PATTERN, in order of their names.
function(clyde_embed_texts target name pattern)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(literals "")
    foreach(file ${files})
        file(READ ${file} text)
        string(APPEND literals "R\"embedded(${text})embedded\",\n")
    endforeach()
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}_texts/${name} CONTENT "@literals@" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_texts)
endfunction()
