#include "gui/bench/bench_controller.h"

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

BenchController::BenchController(WorkbenchContext& context) : QObject(&context), m_context(context)
{
    connect(&context, &WorkbenchContext::activeChanged, this, &BenchController::changed);
}

void BenchController::start(BenchRequest asked)
{
    const std::optional<Request> request = m_context.request();
    if (!request || isBusy())
        return;
    asked.request = *request;
    std::erase(asked.devices, request->device);
    asked.devices.insert(asked.devices.begin(), request->device);
    asked.knownCeilings = m_ceilings;
    const auto work = [asked](Session& session, const Request&) { return benchExperiment(session, asked); };
    m_job = m_context.submit(
        tr("Timing"), work, this,
        [this, request, isTrial = asked.before.has_value()](std::optional<Fingerprinted<BenchReport>> bench) {
            if (!bench)
                return emit changed();
            if (!isTrial)
                emit finished(*bench, *request);
            finish(std::make_shared<const Fingerprinted<BenchReport>>(std::move(*bench)));
        });
    emit changed();
}

void BenchController::finish(const BenchResultPointer& result)
{
    m_ceilings.insert(result->ceilings.begin(), result->ceilings.end());
    BenchResultPointer& kept = m_results[result->fingerprint.experiment];
    const Diagnostic* refusal = kept && hasTimes(*kept) ? refusalOf(*result) : nullptr;
    if (!refusal)
        kept = result;
    emit changed();
    if (refusal && result->fingerprint.experiment == m_context.experimentPath())
        emit refused(QString::fromStdString(refusal->message));
}

BenchResultPointer BenchController::result() const
{
    const auto found = m_results.find(m_context.experimentPath());
    return found == m_results.end() ? nullptr : found->second;
}

} // namespace clyde
