# One program for each folder of tests, and one CTest entry for each *_test.cpp in it.

add_subdirectory(benchmarks)

add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Qt Test's own definitions hold the checkout's path, which would defeat ccache.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

clyde_add_pch(clyde_pch_tests LINK Qt6::Test HEADERS <QTest> <QSignalSpy> <QTemporaryDir> <QProcess>)
clyde_add_pch(clyde_pch_gui_tests LINK Qt6::Test Qt6::Widgets HEADERS <QTest> <QSignalSpy> <QTableView> <QLabel>)

clyde_add_library(clyde_test_support support PCH clyde_pch_tests PUBLIC clyde_base Qt6::Test Found::RapidCheck)
target_include_directories(clyde_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
    CLYDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLYDE_BINARY_DIR="${PROJECT_BINARY_DIR}")

clyde_add_library(clyde_test_workbench support/window PCH clyde_pch_gui_tests PUBLIC clyde_test_support clyde_gui_workbench)
add_dependencies(clyde_test_workbench clyde-runner clyde-language)

# GUI gives the tests a QApplication. NEEDS names the programs that they start.
function(clyde_add_tests folder)
    cmake_parse_arguments(ARG "GUI" "" "LINK;NEEDS" ${ARGN})
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    string(REPLACE "/" "_" target "${folder}_tests")
    if(ARG_GUI)
        clyde_add_program(${target} ${folder} MOC PCH clyde_pch_gui_tests PRIVATE clyde_test_support ${ARG_LINK})
        target_sources(${target} PRIVATE support/mains/gui_main.cpp)
    else()
        clyde_add_program(${target} ${folder} MOC PCH clyde_pch_tests PRIVATE clyde_test_support ${ARG_LINK})
        target_sources(${target} PRIVATE support/mains/core_main.cpp)
    endif()
    if(ARG_NEEDS)
        add_dependencies(${target} ${ARG_NEEDS})
    endif()
    foreach(file ${files})
        get_filename_component(name ${file} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${target} ${name})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 900)
    endforeach()
endfunction()

add_library(clyde_typist MODULE support/typist/typist.cpp)
target_link_libraries(clyde_typist PRIVATE Qt6::Widgets Found::QScintilla)

add_executable(clyde_test_host support/host/main.cpp)
target_include_directories(clyde_test_host PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(clyde_test_host PRIVATE OpenCL::OpenCL)

set(helpers clyde-runner clyde-language)

clyde_add_tests(core/base)
clyde_add_tests(core/data LINK clyde_formats)
clyde_add_tests(core/diagnostics LINK clyde_diagnostics)
clyde_add_tests(core/experiment LINK clyde_experiment)
clyde_add_tests(core/plan LINK clyde_plan)
clyde_add_tests(core/workflows/tune LINK clyde_tune NEEDS ${helpers})
clyde_add_tests(app/gui/tune GUI LINK clyde_test_workbench)
clyde_add_tests(core/trace LINK clyde_trace)
clyde_add_tests(core/protocol LINK clyde_protocol)
clyde_add_tests(core/runtime LINK clyde_runtime OpenCL::OpenCL)
clyde_add_tests(core/language LINK clyde_language)
clyde_add_tests(core/engine LINK clyde_engine NEEDS ${helpers})
clyde_add_tests(core/workflows LINK clyde_workflows NEEDS ${helpers})
clyde_add_tests(core/teaching LINK clyde_teaching NEEDS ${helpers})
clyde_add_tests(app/cli LINK clyde_experiment NEEDS clyde clyde_test_host ${helpers})
clyde_add_tests(core/workflows/bench LINK clyde_bench NEEDS ${helpers})
clyde_add_tests(app/gui/bench GUI LINK clyde_test_workbench)
clyde_add_tests(app/gui/editor GUI LINK clyde_gui_editor)
clyde_add_tests(app/gui/views GUI LINK clyde_gui_views)
clyde_add_tests(app/gui/forms GUI LINK clyde_gui_forms NEEDS ${helpers})
clyde_add_tests(app/gui/course GUI LINK clyde_test_workbench NEEDS ${helpers})
clyde_add_tests(app/gui/welcome GUI LINK clyde_test_workbench NEEDS ${helpers})
clyde_add_tests(app/gui/panels GUI LINK clyde_gui_panels)
clyde_add_tests(app/gui/grading GUI LINK clyde_test_workbench)
clyde_add_tests(app/gui/host_code GUI LINK clyde_test_workbench NEEDS clyde_test_host ${helpers})
clyde_add_tests(app/gui/window GUI LINK clyde_test_workbench NEEDS clyde-gui clyde_typist ${helpers})
clyde_add_tests(app/gui/soak GUI LINK clyde_test_workbench)
