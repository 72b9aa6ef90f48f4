#include <workflows/run.h>

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    clyde::useHelperFolder(CLYDE_HELPER_FOLDER);

    clyde::Session session;
    const clyde::Report report = clyde::runExperiment(session, {.files = {argv + 1, argv + argc}});
    for (const clyde::Diagnostic& problem : report.diagnostics)
        fmt::print(stderr, "{}:{}: {}\n", problem.location.file, problem.location.line, problem.message);
    for (std::size_t i = 0; report.run && i < report.run->buffers.size(); ++i)
        fmt::print("{}: mean {}\n", report.plan->buffers[i].name, report.run->buffers[i].statistics.mean);
    return report.status == clyde::Status::Ok ? 0 : 1;
}
