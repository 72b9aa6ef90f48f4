#include "direct_context.h"

#include <algorithm>

namespace clyde::test {

DirectContext::DirectContext(Session& session, std::string_view source, std::string experiment)
    : m_session(session), m_isDrafted(experiment.empty())
{
    const std::string path = folder.write("k.cl", source);
    m_history = {experiment.empty() ? prepareExperiment(session, {.files = {path}}).experimentText
                                    : std::move(experiment)};
    prepare();
}

void DirectContext::editExperiment(const std::string& text, const QString& gesture)
{
    m_present += gesture.isEmpty() || gesture != m_gesture ? 1 : 0;
    m_history.resize(m_present);
    m_history.push_back(text);
    m_gesture = gesture;
    emit textChanged();
}

void DirectContext::undo()
{
    m_present -= m_present > 0 ? 1 : 0;
    m_gesture.clear();
    emit textChanged();
}

void DirectContext::redo()
{
    m_present = std::min(m_present + 1, m_history.size() - 1);
    emit textChanged();
}

bool DirectContext::redraft(const std::string& kernel)
{
    if (!m_isDrafted || m_present > 0)
        return false;
    m_history = {prepareExperiment(m_session, {.files = {folder.path("k.cl")}, .kernel = kernel}).experimentText};
    emit textChanged();
    return true;
}

void DirectContext::setVariant(const std::string& variant)
{
    m_variant = variant;
    emit textChanged();
}

Request DirectContext::request() const
{
    return {.files = {experimentPath()}, .unsaved = {{experimentPath(), experimentText()}}, .overrides = {m_variant}};
}

void DirectContext::prepare()
{
    if (Report report = prepareExperiment(m_session, request()); report.program)
        m_prepared = std::make_shared<const Report>(std::move(report));
    emit preparedChanged();
}

void DirectContext::run(std::optional<std::uint64_t> stopAfter)
{
    runsAskedFor.push_back(stopAfter);
    m_isRunning = true;
    emit runningChanged();
}

void DirectContext::finishRun()
{
    Request run = request();
    run.stopAfter = runsAskedFor.back();
    m_lastRun = std::make_shared<const Report>(runExperiment(m_session, run));
    m_isRunning = false;
    emit runningChanged();
    emit runChanged();
}

std::string DirectContext::runAndRead(const std::string& buffer)
{
    prepare();
    run();
    finishRun();
    if (!m_lastRun->diagnostics.empty())
        return m_lastRun->diagnostics[0].message + "\n" + experimentText();
    const auto& buffers = m_lastRun->plan->buffers;
    const Array& array =
        *m_lastRun->run->buffers[std::ranges::find(buffers, buffer, &BufferPlan::name) - buffers.begin()].after;
    std::string text;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(array.count(), 4); ++i)
        text += fmt::format("{}{}", i == 0 ? "" : " ", array.valueAt(i, columnsOf(array.type)[0]).toDouble());
    return text;
}

} // namespace clyde::test
