#include "gui/debugger/trace_page.h"

#include "gui/debugger/debugger.h"
#include "gui/models/experiment_context.h"
#include "gui/theme/empty_state.h"

#include <QStackedLayout>

namespace clyde {

TracePage::TracePage(Debugger& debugger, Recipe recipe) : m_debugger(debugger), m_recipe(std::move(recipe)) {}

void TracePage::showEvent(QShowEvent*)
{
    if (m_pages)
        return;
    m_pages = new QStackedLayout(this);
    m_pages->addWidget(m_empty = new EmptyState({}, {}, {}));
    for (const auto signal : {&Debugger::stateChanged, &Debugger::recordingChanged, &Debugger::chainChanged})
        connect(&m_debugger, signal, this, &TracePage::refresh);
    connect(&m_debugger.context(), &ExperimentContext::preparedChanged, this, &TracePage::refresh);
    refresh();
}

void TracePage::refresh()
{
    if (!m_recipe.hasContent()) {
        m_empty->setContent("trace", m_debugger.isBusy() ? tr("Tracing…") : tr("Nothing traced yet"),
                            m_debugger.isBusy() ? tr("Shift+F5 stops it.") : m_recipe.hint);
        m_pages->setCurrentWidget(m_empty);
        return;
    }
    if (!m_panel)
        m_pages->addWidget(m_panel = m_recipe.make());
    m_panel->setEnabled(m_recipe.worksWhenStale || !m_debugger.isStale());
    m_pages->setCurrentWidget(m_panel);
}

} // namespace clyde
