#include "gui/tune/tune_controller.h"

#include "engine/engine.h"
#include "gui/widgets/released_later.h"
#include "gui/shell/workbench_context.h"

namespace clyde {
namespace {

constexpr auto tuneJobKind = "tune";

} // namespace

// Owned by the engine, which ends its jobs before its children go.
TuneController::TuneController(WorkbenchContext& context, Engine& engine)
    : QObject(&engine), m_context(context), m_engine(engine)
{
    connect(&context, &WorkbenchContext::stopAsked, this, &TuneController::stop);
    connect(&context, &WorkbenchContext::requestChanged, this, &TuneController::changed);
    connect(&context, &WorkbenchContext::activeChanged, this, &TuneController::changed);
    connect(&engine, &Engine::progressed, this, [this](const QString& activity, double fraction) {
        if (m_isBusy)
            emit progressed(activity, fraction);
    });
    // A stop drops a job that is still waiting, with no answer.
    connect(&engine, &Engine::busyChanged, this, [this](bool busy) {
        if (!busy && m_isBusy)
            finish({{.status = Status::Stopped}});
    });
}

const TuneController::Search& TuneController::active() const
{
    static const Search none;
    const auto found = m_searches.find(m_context.experimentPath());
    return found == m_searches.end() ? none : found->second;
}

void TuneController::begin(bool resumes)
{
    std::optional<Request> request = m_context.request();
    if (!request || m_isBusy)
        return;
    request->timeout = m_settings.timeout;
    m_searchedPath = m_context.experimentPath();
    Search& search = m_searches[m_searchedPath];
    search = {.hasLocalSizes = m_settings.localSizes, .isCurrent = m_context.currencyTest(), .record = search.record};
    m_isBusy = true;
    m_context.setLongWork(tr("Tuning"), true);
    if (!resumes)
        takeRecord(nullptr);

    TuneOptions options{.localSizes = m_settings.localSizes, .budget = m_settings.budget, .resumes = resumes};
    options.updated = [this](const TuneRecordPointer& record) {
        QMetaObject::invokeMethod(
            this, [this, record] { takeRecord(record); }, Qt::QueuedConnection);
    };
    m_engine.submit(
        tuneJobKind, [request, options](Session& session) { return tuneExperiment(session, *request, options); }, this,
        [this](TuneReport answer) { finish(std::move(answer)); });
    emit started();
    emit changed();
    emit progressed(tr("Building"), -1);
}

void TuneController::stop()
{
    if (m_isBusy)
        m_engine.stop();
}

void TuneController::takeRecord(const TuneRecordPointer& record)
{
    m_searches.at(m_searchedPath).record = releasedLater(record);
    emit recordChanged();
    emit changed();
}

void TuneController::finish(TuneReport answer)
{
    Search& search = m_searches.at(m_searchedPath);
    const Diagnostics& diagnostics = answer.report.diagnostics;
    if (const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
        error != diagnostics.end())
        search.refusal = *error;
    search.report = std::make_shared<Report>(std::move(answer.report));
    m_isBusy = false;
    m_context.setLongWork(tr("Tuning"), false);
    takeRecord(answer.record);
}

void TuneController::apply(ConfigIndex index)
{
    if (m_isBusy || isStale())
        return;
    Search& search = m_searches.at(m_context.experimentPath());
    if (const Result<std::string> text = search.record->space.apply(index, m_context.experimentText())) {
        search.appliedTexts[*text] = index;
        m_context.editExperiment(*text);
    } else {
        search.refusal = toDiagnostic(text.error());
    }
    emit changed();
}

bool TuneController::hasText(const std::string& experimentText) const
{
    const auto report = std::make_shared<Report>(*active().report);
    report->experimentText = experimentText;
    return active().isCurrent(report);
}

std::optional<ConfigIndex> TuneController::applied() const
{
    const auto& texts = active().appliedTexts;
    const auto found = texts.find(m_context.experimentText());
    return found != texts.end() && hasText(found->first) ? std::optional(found->second) : std::nullopt;
}

bool TuneController::isStale() const
{
    const ReportPointer& report = active().report;
    return report && !hasText(report->experimentText) && !applied();
}

bool TuneController::canResume() const
{
    const Search& search = active();
    return !m_isBusy && search.record && !search.record->isComplete && m_settings.localSizes == search.hasLocalSizes &&
           hasText(search.report->experimentText);
}

} // namespace clyde
