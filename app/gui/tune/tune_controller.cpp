#include "gui/tune/tune_controller.h"

#include "engine/engine.h"
#include "gui/window/workbench_context.h"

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

void TuneController::begin(bool resumes)
{
    std::optional<Request> request = m_context.request();
    if (!request || m_isBusy)
        return;
    request->timeout = m_settings.timeout;
    m_isCurrent = m_context.currencyTest();
    m_report.reset();
    m_searchedLocalSizes = m_settings.localSizes;
    m_isBusy = true;
    m_context.setLongWork(tr("Tuning"), true);
    m_refusal.reset();
    m_appliedTexts.clear();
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
    m_record = record;
    emit recordChanged();
    emit changed();
}

void TuneController::finish(TuneReport answer)
{
    const Diagnostics& diagnostics = answer.report.diagnostics;
    if (const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
        error != diagnostics.end())
        m_refusal = *error;
    m_report = std::make_shared<Report>(std::move(answer.report));
    m_isBusy = false;
    m_context.setLongWork(tr("Tuning"), false);
    takeRecord(answer.record);
}

void TuneController::apply(ConfigIndex index)
{
    if (m_isBusy || isStale())
        return;
    if (const Result<std::string> text = m_record->space.apply(index, m_context.experimentText())) {
        m_appliedTexts[*text] = index;
        m_context.editExperiment(*text);
    } else {
        m_refusal = toDiagnostic(text.error());
    }
    emit changed();
}

bool TuneController::hasText(const std::string& experimentText) const
{
    const auto report = std::make_shared<Report>(*m_report);
    report->experimentText = experimentText;
    return m_isCurrent(report);
}

std::optional<ConfigIndex> TuneController::applied() const
{
    const auto found = m_appliedTexts.find(m_context.experimentText());
    return found != m_appliedTexts.end() && hasText(found->first) ? std::optional(found->second) : std::nullopt;
}

bool TuneController::isStale() const
{
    return m_report && !hasText(m_report->experimentText) && !applied();
}

bool TuneController::canResume() const
{
    return !m_isBusy && m_record && !m_record->isComplete && m_settings.localSizes == m_searchedLocalSizes &&
           hasText(m_report->experimentText);
}

} // namespace clyde
