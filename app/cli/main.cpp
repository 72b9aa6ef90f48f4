#include "cli/output.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    clyde::Options options;
    if (const clyde::Result<> parsed = clyde::parseCommandLine(argc, argv, options); !parsed) {
        clyde::Report report;
        clyde::refuse(report, parsed.error());
        return clyde::finish(options, report);
    }
    int ownArguments = 1; // Qt would act on some of ours
    const QCoreApplication application(ownArguments, argv);
    return options.command == nullptr ? 0 : options.command(options);
}
