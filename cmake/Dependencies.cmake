# Every library that Clyde uses. scripts/install-packages names the Debian packages that hold them.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.2 REQUIRED COMPONENTS Core Concurrent DBus Widgets Svg PrintSupport Test)
find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

# Defines the target Found::NAME for a library that ships no CMake package.
function(clyde_find_library name)
    cmake_parse_arguments(ARG "" "HEADER" "LIBRARY;PREFIXES" ${ARGN})
    find_path(${name}_INCLUDE_DIR ${ARG_HEADER} HINTS ${ARG_PREFIXES} PATH_SUFFIXES include qt6 REQUIRED)
    find_library(${name}_LIBRARY NAMES ${ARG_LIBRARY} HINTS ${ARG_PREFIXES} PATH_SUFFIXES lib REQUIRED)
    add_library(Found::${name} UNKNOWN IMPORTED)
    set_target_properties(Found::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

clyde_find_library(QScintilla HEADER Qsci/qsciscintilla.h LIBRARY qscintilla2_qt6)
clyde_find_library(QCustomPlot HEADER qcustomplot.h LIBRARY QCustomPlotQt6 qcustomplot-qt6)
clyde_find_library(Csv HEADER csv.h LIBRARY csv)

# One release of LLVM gives libclang, the simulator's compiler, the headers that declare OpenCL C, and the clang program.
set(llvm_version 19)
set(CLYDE_LLVM_PREFIX /usr/lib/llvm-${llvm_version} CACHE PATH "Where LLVM and clang ${llvm_version} are installed")
find_path(clang_include_folder opencl-c-base.h PATHS ${CLYDE_LLVM_PREFIX}/lib/clang/${llvm_version}/include
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
clyde_find_library(LibClang HEADER clang-c/Index.h LIBRARY clang PREFIXES ${CLYDE_LLVM_PREFIX})
clyde_find_library(Llvm HEADER llvm/IR/Module.h LIBRARY LLVM PREFIXES ${CLYDE_LLVM_PREFIX})
clyde_find_library(ClangCpp HEADER clang/Frontend/CompilerInstance.h LIBRARY clang-cpp PREFIXES ${CLYDE_LLVM_PREFIX})

if(CLYDE_BUILD_TESTS)
    clyde_find_library(RapidCheck HEADER rapidcheck.h LIBRARY rapidcheck)
endif()
