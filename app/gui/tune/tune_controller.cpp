#include "gui/tune/tune_controller.h"

#include "gui/widgets/released_later.h"

namespace clyde {

TuneController::TuneController(WorkbenchContext& context) : QObject(&context), m_context(context)
{
    connect(&context, &WorkbenchContext::requestChanged, this, &TuneController::changed);
    connect(&context.engines().device, &Engine::progressed, this, [this](const QString& activity, double fraction) {
        if (m_job.isRunning())
            emit progressed(activity, fraction);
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
    if (!m_context.request() || isBusy())
        return;
    m_searchedPath = m_context.experimentPath();
    Search& search = m_searches[m_searchedPath];
    search = {.hasLocalSizes = m_settings.localSizes, .record = search.record};

    TuneOptions options{.localSizes = m_settings.localSizes, .budget = m_settings.budget, .resumes = resumes};
    options.updated = m_context.engines().device.relay([this](const TuneRecordPointer& record) { takeRecord(record); });
    const auto work = [options, timeout = m_settings.timeout](Session& session, Request request) {
        request.timeout = timeout;
        return tuneExperiment(session, request, options);
    };
    m_job = m_context.submit(tr("Tuning"), work, this, [this](const auto& answer) { finish(answer); });
    takeRecord(resumes ? search.record : nullptr);
    emit started();
    emit progressed(tr("Building"), -1);
}

void TuneController::takeRecord(const TuneRecordPointer& record)
{
    m_searches.at(m_searchedPath).record = releasedLater(record);
    emit recordChanged();
    emit changed();
}

void TuneController::finish(const std::optional<Fingerprinted<TuneReport>>& answer)
{
    if (!answer)
        return takeRecord(nullptr);
    Search& search = m_searches.at(m_searchedPath);
    const Diagnostics& diagnostics = answer->report.diagnostics;
    if (const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
        error != diagnostics.end())
        search.refusal = *error;
    std::ranges::copy_if(diagnostics, std::back_inserter(search.remarks), [](const Diagnostic& one) {
        return (one.origin == Origin::Run && one.severity == Severity::Note) ||
               (one.origin == Origin::Check && one.severity == Severity::Warning);
    });
    search.fingerprint = answer->fingerprint;
    takeRecord(answer->record);
}

void TuneController::apply(ConfigIndex index)
{
    if (isBusy() || isStale())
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

std::optional<ConfigIndex> TuneController::applied() const
{
    const auto& texts = active().appliedTexts;
    const auto found = texts.find(m_context.experimentText());
    if (found == texts.end())
        return std::nullopt;
    Fingerprint withConfiguration = *active().fingerprint;
    withConfiguration.files.texts[withConfiguration.experiment] = versionOfText(found->first);
    return m_context.isCurrent(withConfiguration) ? std::optional(found->second) : std::nullopt;
}

bool TuneController::isStale() const
{
    return active().fingerprint && !m_context.isCurrent(*active().fingerprint) && !applied();
}

bool TuneController::canResume() const
{
    const Search& search = active();
    return !isBusy() && search.record && !search.record->isComplete && m_settings.localSizes == search.hasLocalSizes &&
           search.fingerprint && m_context.isCurrent(*search.fingerprint);
}

} // namespace clyde
