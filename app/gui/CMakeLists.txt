# Each library uses only those above it.

# The loops that need the optimiser are in core/; widget code compiles much faster at -O1.
add_compile_options($<$<CONFIG:Release>:-O1>)

clyde_add_pch(clyde_pch_widgets LINK Qt6::Widgets HEADERS
    <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDir> <QKeyEvent> <QLabel> <QLineEdit> <QMenu> <QPainter>
    <QSettings> <QTableView> <QTimer> <QToolButton>)
set(widgets MOC PCH clyde_pch_widgets)

clyde_add_library(clyde_gui_theme theme ${widgets} PUBLIC clyde_base Qt6::Widgets PRIVATE Qt6::DBus Qt6::Svg)
target_include_directories(clyde_gui_theme PUBLIC ${PROJECT_SOURCE_DIR}/app)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(clyde_gui_theme icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons FILES ${icons})

clyde_add_library(clyde_gui_models models ${widgets} PUBLIC clyde_gui_theme clyde_workflows Qt6::Concurrent)

clyde_add_library(clyde_gui_widgets widgets ${widgets} PUBLIC clyde_gui_models)

clyde_add_library(clyde_gui_editor editor ${widgets} PUBLIC clyde_gui_theme clyde_experiment Found::QScintilla)

clyde_add_library(clyde_gui_views views ${widgets}
    PUBLIC clyde_gui_widgets PRIVATE Found::QCustomPlot Qt6::PrintSupport)

clyde_add_library(clyde_gui_forms forms ${widgets} PUBLIC clyde_gui_models)

clyde_add_library(clyde_gui_panels panels ${widgets} PUBLIC clyde_gui_editor clyde_gui_models clyde_gui_views)

clyde_add_library(clyde_gui_shell shell ${widgets} PUBLIC clyde_gui_forms clyde_gui_panels clyde_workspace)

clyde_add_library(clyde_gui_assist assist ${widgets} PUBLIC clyde_gui_shell)

clyde_add_library(clyde_gui_project project ${widgets} PUBLIC clyde_gui_assist)

clyde_add_library(clyde_gui_help help ${widgets} PUBLIC clyde_gui_shell)

clyde_add_library(clyde_gui_debugger debugger ${widgets} PUBLIC clyde_gui_shell)

clyde_add_library(clyde_gui_bench bench ${widgets} PUBLIC clyde_gui_shell clyde_bench)

clyde_add_library(clyde_gui_profile profile ${widgets} PUBLIC clyde_gui_bench)

clyde_add_library(clyde_gui_tune tune ${widgets} PUBLIC clyde_gui_shell clyde_tune)

clyde_add_library(clyde_gui_host_code host_code ${widgets} PUBLIC clyde_gui_shell clyde_capturing clyde_export)

clyde_add_library(clyde_gui_course course ${widgets} PUBLIC clyde_gui_debugger clyde_teaching)

clyde_add_library(clyde_gui_welcome welcome ${widgets} PUBLIC clyde_gui_course PRIVATE clyde_html_report)
file(GLOB starts CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/templates/*.cl ${PROJECT_SOURCE_DIR}/resources/thumbnails/*.png)
qt_add_resources(clyde_gui_welcome starts PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${starts})

clyde_add_library(clyde_gui_grading grading ${widgets} PUBLIC clyde_gui_shell clyde_teaching)

clyde_add_library(clyde_gui_window window ${widgets}
    PUBLIC clyde_gui_debugger clyde_gui_grading clyde_gui_help clyde_gui_host_code clyde_gui_profile clyde_gui_project
        clyde_gui_tune clyde_gui_welcome)

clyde_add_program(clyde-gui main PCH clyde_pch_widgets PRIVATE clyde_gui_window)
