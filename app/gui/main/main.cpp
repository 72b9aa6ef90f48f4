#include "gui/theme/theme.h"
#include "gui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

#include <csignal>

int main(int argc, char** argv)
{
    // A write past the limit on file size then fails as on a full disk, and does not end the program.
    std::signal(SIGXFSZ, [](int) {});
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

    clyde::Theme::instance().install();
    clyde::MainWindow window(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
