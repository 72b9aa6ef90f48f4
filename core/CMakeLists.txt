# Each library uses only those above it. Qt appears first in the engine.

set(qt_core LINK Qt6::Core HEADERS <QCoreApplication> <QDir> <QProcess> <QThread>)
clyde_add_pch(clyde_pch)
clyde_add_pch(clyde_pch_qt ${qt_core})
# Code with no hot loops, such as codecs, compiles in half the time with these.
clyde_add_pch(clyde_pch_light OPTIONS $<$<CONFIG:Release>:-O1>)
clyde_add_pch(clyde_pch_qt_light ${qt_core} OPTIONS $<$<CONFIG:Release>:-O1>)

clyde_add_library(clyde_base base PUBLIC fmt::fmt tl::expected Threads::Threads PRIVATE PkgConfig::xxhash)
target_include_directories(clyde_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

clyde_add_library(clyde_system system PUBLIC clyde_base PRIVATE ${CMAKE_DL_LIBS})

clyde_add_library(clyde_source source PUBLIC clyde_system)

clyde_add_library(clyde_data data PUBLIC clyde_system)
target_include_directories(clyde_data SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
# The vectoriser works on these loops only at -O3, and on comparisons only if they cannot trap.
set_property(SOURCE data/compare.cpp data/histogram.cpp data/random.cpp data/tally.cpp
    PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> -fno-trapping-math)

clyde_add_library(clyde_formats data/formats PUBLIC clyde_data PRIVATE Found::Csv PNG::PNG JPEG::JPEG PkgConfig::zip)

clyde_add_library(clyde_diagnostics diagnostics PUBLIC clyde_source PRIVATE tomlplusplus::tomlplusplus)
clyde_embed_texts(clyde_diagnostics mistakes.inc ${PROJECT_SOURCE_DIR}/resources/mistakes/*.toml)
clyde_embed_texts(clyde_diagnostics builtins.inc ${PROJECT_SOURCE_DIR}/resources/builtins/*.toml)
set_property(SOURCE diagnostics/builtins.cpp PROPERTY COMPILE_DEFINITIONS CLYDE_CLANG_INCLUDE_FOLDER="${clang_include_folder}")

clyde_add_library(clyde_device device PCH clyde_pch_light PUBLIC clyde_data clyde_source)

clyde_add_library(clyde_toml toml PUBLIC clyde_base PRIVATE tomlplusplus::tomlplusplus)

clyde_add_library(clyde_experiment experiment PUBLIC clyde_device clyde_diagnostics clyde_toml)

clyde_add_library(clyde_plan plan PUBLIC clyde_experiment PRIVATE clyde_formats)
# Runners follow plans but make none. Compiled apart from the planner, they need no library of file formats.
set_property(TARGET clyde_plan PROPERTY UNITY_BUILD_MODE GROUP)
file(GLOB planning plan/*.cpp)
set_property(SOURCE ${planning} PROPERTY UNITY_GROUP planning)
foreach(name apply_check buffer_sizes buffer_use check_sources formula_source image_formats launch_rules launches loops
        report samples scope source_names)
    set_property(SOURCE plan/${name}.cpp PROPERTY UNITY_GROUP following)
endforeach()

clyde_add_library(clyde_draft draft PCH clyde_pch_light PUBLIC clyde_plan)

clyde_add_library(clyde_export export PCH clyde_pch_light PUBLIC clyde_plan)
clyde_embed_texts(clyde_export fixed_files.inc ${PROJECT_SOURCE_DIR}/resources/export/*.*)

clyde_add_library(clyde_trace trace PUBLIC clyde_plan)

clyde_add_library(clyde_protocol protocol PCH clyde_pch_light PUBLIC clyde_trace PRIVATE nlohmann_json::nlohmann_json)

clyde_add_library(clyde_runtime runtime PUBLIC clyde_protocol PRIVATE OpenCL::OpenCL)
set_property(SOURCE runtime/program_store.cpp device/simulator_device.cpp PROPERTY COMPILE_DEFINITIONS CLYDE_VERSION="${PROJECT_VERSION}")

clyde_add_library(clyde_language language PUBLIC clyde_protocol Found::LibClang)
set_property(SOURCE workflows/listing_tools.cpp PROPERTY COMPILE_DEFINITIONS CLYDE_CLANG_PROGRAM="${CLYDE_LLVM_PREFIX}/bin/clang")

# The simulator, an OpenCL driver that only the runner loads.
clyde_add_pch(clyde_pch_llvm LINK Found::Llvm HEADERS
    <llvm/Analysis/LoopInfo.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>)
clyde_add_library(clyde_simulator_machine simulator/machine PUBLIC clyde_protocol Boost::context)
target_include_directories(clyde_simulator_machine SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clyde_simulator_machine PRIVATE CL_TARGET_OPENCL_VERSION=300)
clyde_add_library(clyde_simulator_checks simulator/checks PUBLIC clyde_simulator_machine)
clyde_add_library(clyde_simulator_compiler simulator/compiler PCH clyde_pch_llvm
    PUBLIC clyde_simulator_machine Found::Llvm PRIVATE Found::ClangCpp)
clyde_add_library(clyde_simulator_recording simulator/recording PCH clyde_pch_llvm PUBLIC clyde_simulator_compiler)
clyde_add_library(clyde_simulator_counting simulator/counting PCH clyde_pch_llvm PUBLIC clyde_simulator_checks clyde_simulator_compiler)
add_library(clyde-simulator SHARED)
clyde_fill_target(clyde-simulator simulator/driver PCH clyde_pch_llvm PRIVATE clyde_simulator_counting clyde_simulator_recording)
target_link_options(clyde-simulator PRIVATE
    LINKER:--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/simulator/driver/exports.map)
set_target_properties(clyde-simulator PROPERTIES DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

clyde_add_library(clyde_capture_record capture/record PCH clyde_pch_light PUBLIC clyde_source PRIVATE nlohmann_json::nlohmann_json)

# The OpenCL layer that records launches inside other programs. It exports its entry points and nothing else.
add_library(clyde-capture SHARED)
clyde_fill_target(clyde-capture capture/layer PRIVATE clyde_capture_record)
target_include_directories(clyde-capture SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_options(clyde-capture PRIVATE
    LINKER:--no-undefined,-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capture/layer/exports.map)
set_target_properties(clyde-capture PROPERTIES DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

clyde_add_library(clyde_remote remote PUBLIC clyde_protocol)

clyde_add_library(clyde_engine engine MOC PCH clyde_pch_qt PUBLIC clyde_remote Qt6::Core)

clyde_add_library(clyde_script script PCH clyde_pch_qt_light PUBLIC clyde_engine clyde_formats PRIVATE nlohmann_json::nlohmann_json)
clyde_embed_texts(clyde_script script_host.inc ${PROJECT_SOURCE_DIR}/resources/script/*.py)

clyde_add_library(clyde_workflows workflows PCH clyde_pch_qt PUBLIC clyde_draft clyde_script)

clyde_add_library(clyde_workspace workspace MOC PCH clyde_pch_qt_light PUBLIC clyde_workflows)

clyde_add_library(clyde_profile profile PCH clyde_pch_qt_light PUBLIC clyde_workflows)

clyde_add_library(clyde_lsp lsp PCH clyde_pch_qt_light PUBLIC clyde_profile clyde_workspace nlohmann_json::nlohmann_json)
target_compile_definitions(clyde_lsp PRIVATE CLYDE_VERSION="${PROJECT_VERSION}")

clyde_add_library(clyde_bench bench PCH clyde_pch_qt_light PUBLIC clyde_profile)

clyde_add_library(clyde_capturing capture PCH clyde_pch_qt PUBLIC clyde_capture_record clyde_workflows)
add_dependencies(clyde_capturing clyde-capture)

clyde_add_library(clyde_tune tune PCH clyde_pch_qt PUBLIC clyde_workflows nlohmann_json::nlohmann_json)

clyde_add_library(clyde_teaching teaching PCH clyde_pch_qt PUBLIC clyde_workflows)

clyde_add_library(clyde_html_report html_report PCH clyde_pch_qt PUBLIC clyde_teaching)
clyde_embed_texts(clyde_html_report report_style.inc ${PROJECT_SOURCE_DIR}/resources/report/*.css)
