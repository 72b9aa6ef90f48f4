# Language level, warnings, and the tools that keep builds short.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# Compiling several files as one makes a cold build much shorter. File-local names must differ within a folder.
option(CMAKE_UNITY_BUILD "Compile several source files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 7)

# -fPIC everywhere lets libraries and programs share precompiled headers.
# Without contraction, random fills give the same bytes on every processor.
add_compile_options(-fPIC -ffp-contract=off -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 raises these inside std::string and std::variant on correct code.
    add_compile_options(-fpch-preprocess -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CLYDE_WERROR)
    add_compile_options(-Werror)
endif()
add_link_options(LINKER:--as-needed)

find_program(CLYDE_CCACHE ccache)
if(CLYDE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_INODECACHE=1 CCACHE_DEPEND=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CLYDE_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold CLYDE_HAS_MOLD)
if(CLYDE_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
