#include "gui/bench/bench_controller.h"

#include "engine/engine.h"
#include "gui/shell/workbench_context.h"

namespace clyde {
namespace {

bool hasTimes(const BenchReport& bench)
{
    return std::ranges::any_of(bench.entries, &BenchEntry::isTimed);
}

/// The mistake in the experiment or its source that kept a bench from timing anything; or null.
const Diagnostic* refusalOf(const BenchReport& bench)
{
    const Report& report = bench.report;
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    const bool isRefused = report.status == Status::Invalid || report.status == Status::BuildFailed;
    return isRefused && !hasTimes(bench) && error != report.diagnostics.end() ? &*error : nullptr;
}

} // namespace

BenchController::BenchController(WorkbenchContext& context, Engine& engine) : QObject(&context), m_context(context), m_engine(engine)
{
    connect(&context, &WorkbenchContext::activeChanged, this, &BenchController::changed);
    // A bench that had begun still answers, with what it has measured. One that was waiting is dropped.
    connect(&context, &WorkbenchContext::stopAsked, this, [this] {
        if (m_isBusy)
            m_engine.stop();
        setBusy(false);
    });
}

void BenchController::start(BenchRequest asked)
{
    const std::optional<Request> request = m_context.request();
    if (!request || m_isBusy)
        return;
    asked.request = *request;
    std::erase(asked.devices, request->device);
    asked.devices.insert(asked.devices.begin(), request->device);
    asked.knownCeilings = m_ceilings;
    setBusy(true);
    const auto work = [asked](Session& session) { return benchExperiment(session, asked); };
    const auto done = [this, request = *request, path = m_context.experimentPath(), holds = m_context.currencyTest(),
                       number = ++m_startCount](BenchReport bench) {
        m_ceilings.insert(bench.ceilings.begin(), bench.ceilings.end());
        const auto isCurrent = [holds, report = std::make_shared<const Report>(bench.report)] { return holds(report); };
        const auto result = std::make_shared<const BenchResult>(BenchResult{std::move(bench), request, isCurrent});
        BenchResultPointer& kept = m_results[path];
        const Diagnostic* refusal = kept && hasTimes(kept->bench) ? refusalOf(result->bench) : nullptr;
        if (!refusal)
            kept = result;
        if (number == m_startCount)
            setBusy(false);
        emit changed();
        if (refusal && path == m_context.experimentPath())
            emit refused(QString::fromStdString(refusal->message));
        emit finished(result);
    };
    m_engine.submit("bench", work, this, done);
}

BenchResultPointer BenchController::result() const
{
    const auto found = m_results.find(m_context.experimentPath());
    return found == m_results.end() ? nullptr : found->second;
}

void BenchController::setBusy(bool busy)
{
    if (std::exchange(m_isBusy, busy) == busy)
        return;
    m_context.setLongWork(tr("Timing"), busy);
    emit changed();
}

} // namespace clyde
