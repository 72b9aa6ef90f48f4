#include "gui/profile/profile_controller.h"

namespace clyde {

ProfileController::ProfileController(WorkbenchContext& context) : QObject(&context), m_context(context)
{
    connect(&context, &WorkbenchContext::requestChanged, this, &ProfileController::changed);
}

void ProfileController::start()
{
    if (isBusy())
        return;
    const auto work = [](Session& session, Request request) {
        request.wantedData.emplace();
        return profileExperiment(session, request);
    };
    m_job = m_context.submit(tr("Profiling"), work, this, [this](std::optional<Fingerprinted<ProfileReport>> answer) {
        if (answer)
            emit finished(m_result = std::make_shared<const Fingerprinted<ProfileReport>>(std::move(*answer)));
        emit changed();
    });
    emit started();
    emit changed();
}

ProfileResultPointer ProfileController::result() const
{
    return m_result && m_result->fingerprint.experiment == m_context.experimentPath() ? m_result : nullptr;
}

} // namespace clyde
