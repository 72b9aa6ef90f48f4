#include "diagnostics/builtins.h"
#include "gui/theme/theme.h"
#include "gui/window/main_window.h"
#include "system/signals.h"

#include <QApplication>
#include <QCommandLineParser>

#include <filesystem>
#include <thread>

int main(int argc, char** argv)
{
    clyde::surviveFileSizeLimit();
    // The download adds fonts of its own to the system's, which may have none.
    const auto fonts = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../fonts/fonts.conf";
    if (std::filesystem::exists(fonts) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE"))
        qputenv("FONTCONFIG_FILE", fonts.c_str());
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clyde");
    QApplication::setApplicationName("clyde");
    QApplication::setApplicationVersion(CLYDE_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Clyde, the OpenCL kernel workbench.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "Kernels, headers or experiments to open.", "[FILE...]");
    parser.process(application);

    const std::jthread reader([] { clyde::builtins(); }); // the first editor would wait for it
    clyde::Theme::instance().install();
    clyde::MainWindow window(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
