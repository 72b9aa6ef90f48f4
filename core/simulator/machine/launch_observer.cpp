#include "simulator/machine/launch_observer.h"

#include "base/text.h"
#include "source/embedded_source.h"

namespace clyde::sim {
namespace {

LaunchObserver* currentObserver = nullptr;

} // namespace

LaunchObserver::LaunchObserver(ObservedRun run) : m_run(std::move(run))
{
    currentObserver = this;
}

LaunchObserver::~LaunchObserver()
{
    currentObserver = nullptr;
}

void LaunchObserver::setPaused(bool isPaused)
{
    currentObserver = isPaused ? nullptr : this;
}

LaunchObserver* LaunchObserver::current()
{
    return currentObserver;
}

std::optional<std::size_t> LaunchObserver::bufferOf(const Allocation& allocation) const
{
    const auto* bound = allocation.parameter
                            ? std::get_if<BufferArgument>(&m_expected.launch.arguments[*allocation.parameter])
                            : nullptr;
    return bound != nullptr ? std::optional(bound->buffer) : std::nullopt;
}

SourceLocation LaunchObserver::locate(const CodePlace& place) const
{
    const ProgramPlan& program = plan().program;
    if (place.line == 0 || program.source.sources.empty())
        return {};
    SourceLocation location{{}, place.line};
    if (place.file != mainFileName)
        location.file = m_run.headerPath(std::string(place.file));
    else if (program.kind == ProgramPlan::Kind::Linked)
        location.file = program.source.sources.at(place.unit).path;
    else
        location = program.source.locateJoinedLine(place.line);
    if (const SourceFile* file = place.column > 0 ? program.source.findFile(location.file) : nullptr)
        location.column =
            int(characterCount(LineIndex(file->text).line(location.line).substr(0, place.column - 1))) + 1;
    const SourceFile* source = program.source.findFile(location.file);
    return source ? locateAsWritten(*source, location) : location;
}

void LaunchObserver::reportProgress(double partOfLaunch) const
{
    m_run.notify(Progress{.phase = Progress::Phase::Launching,
                          .steps = {m_expected.position.step},
                          .launchesDone = m_expected.number,
                          .partOfLaunch = partOfLaunch});
}

} // namespace clyde::sim
