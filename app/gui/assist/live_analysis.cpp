#include "gui/assist/live_analysis.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/shell/workbench_context.h"
#include "workflows/analysis.h"

#include <QElapsedTimer>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds longestPause{250};

} // namespace

LiveAnalysis::LiveAnalysis(EditorArea& editors, WorkbenchContext& context, QObject* parent)
    : QObject(parent), m_editors(editors), m_context(context)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &LiveAnalysis::start);
    connect(&context, &WorkbenchContext::requestChanged, this, &LiveAnalysis::refresh);
    connect(&editors, &EditorArea::documentOpened, this, &LiveAnalysis::dim);
    connect(&editors, &EditorArea::textChanged, this, [this](const Document* document) {
        m_sourceWasTyped = m_sourceWasTyped || document->editor()->language() == CodeEditor::Language::OpenCl;
        refresh();
    });
}

void LiveAnalysis::refresh()
{
    ++m_changes;
    m_timer.start(std::max(m_pause, std::min(m_cost / 4, longestPause)));
}

void LiveAnalysis::start()
{
    const std::optional<Request> request = m_context.backgroundRequest();
    if (!request)
        return;
    Engine& engine = m_context.engines().analysis;
    // Starting the helper again is quicker than waiting for a long check of old text.
    for (const Job& job : engine.jobs())
        m_cost > longestPause ? job.cancel() : job.cancelIfWaiting();
    const auto check = [request, device = m_context.device()](Session& session) {
        QElapsedTimer clock;
        clock.start();
        Result<Analysis> analysis = analyseProgram(session, *request, device);
        return std::pair(std::move(analysis), std::chrono::milliseconds(clock.elapsed()));
    };
    engine.submit({JobInfo::Role::Background}, check, this, [this, changes = m_changes](auto answer) {
        // The first check also pays for loading libclang.
        if (answer && std::exchange(m_isWarm, true))
            m_cost = answer->second;
        if (answer && changes == m_changes && answer->first)
            present(std::move(*answer->first));
    });
}

void LiveAnalysis::present(Analysis analysis)
{
    m_inactive = std::move(analysis.inactive);
    for (const Document* document : m_editors.documents())
        dim(document);
    if (std::exchange(m_sourceWasTyped, false))
        emit diagnosed(analysis.diagnostics);
}

void LiveAnalysis::dim(const Document* document) const
{
    std::vector<CodeEditor::LineRange> ranges;
    for (const LineRange& range : m_inactive)
        if (range.file == document->path())
            ranges.push_back({range.first, range.last});
    document->editor()->setDimmedLines(ranges);
}

} // namespace clyde
