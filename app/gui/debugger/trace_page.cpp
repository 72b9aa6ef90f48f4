#include "gui/debugger/trace_page.h"

#include "gui/debugger/debugger.h"
#include "gui/models/experiment_context.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"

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
    connect(&Theme::instance(), &Theme::changed, this, &TracePage::refresh);
    refresh();
}

void TracePage::refresh()
{
    if (!m_recipe.hasContent()) {
        if (m_debugger.isBusy())
            m_empty->setContent("trace", tr("Tracing…"), tr("Shift+F5 stops it."));
        else if (hasErrors(m_debugger.notes()))
            m_empty->setContent("error", tr("No trace"), tr("The bar under the editor says why."));
        else
            m_empty->setContent("trace", tr("Nothing traced yet"), m_recipe.hint);
        m_pages->setCurrentWidget(m_empty);
        return;
    }
    if (!m_panel)
        m_pages->addWidget(m_panel = m_recipe.make());
    const bool isStale = m_debugger.isStale() && !m_recipe.worksWhenStale;
    m_panel->setEnabled(!isStale);
    setFaded(*m_panel, isStale);
    // Old values are worth reading while the kernel is being mended, so the text is not greyed as well as faded.
    QPalette legible;
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::HighlightedText})
        if (isStale)
            legible.setColor(QPalette::Disabled, role, colour(Colour::Text));
    m_panel->setPalette(legible);
    m_pages->setCurrentWidget(m_panel);
}

} // namespace clyde
