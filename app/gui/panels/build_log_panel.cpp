#include "gui/panels/build_log_panel.h"

#include "base/text.h"
#include "base/units.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"

#include <QEvent>
#include <QPlainTextEdit>

#include <fmt/format.h>

namespace clyde {
namespace {

constexpr std::size_t maxShownLogBytes = 1 << 20;

} // namespace

BuildLogPanel::BuildLogPanel(QWidget* parent)
    : QStackedWidget(parent),
      m_empty(new EmptyState("log", tr("Nothing built yet"), tr("Build or run to see the compiler's own words.")))
{
    addWidget(m_empty);
    m_empty->installEventFilter(this);
}

void BuildLogPanel::setLog(std::string log)
{
    m_isPresented = m_isPresented && !log.empty() && log == m_log;
    m_log = std::move(log);
    if (!visibleRegion().isEmpty())
        present();
    else if (!m_isPresented)
        setCurrentWidget(m_empty);
}

bool BuildLogPanel::eventFilter(QObject*, QEvent* event)
{
    // A dock behind another tab counts as shown, so only painting tells that it has come into view.
    if (event->type() == QEvent::Paint && !m_isPresented)
        QMetaObject::invokeMethod(this, &BuildLogPanel::present, Qt::QueuedConnection);
    return false;
}

void BuildLogPanel::present()
{
    if (std::exchange(m_isPresented, true))
        return;
    if (trimmed(m_log).empty()) {
        m_empty->setContent("log", tr("The log is empty"), tr("The compiler had nothing to say about the last build."));
        return setCurrentWidget(m_empty);
    }
    if (!m_view) {
        m_view = new QPlainTextEdit;
        m_view->setReadOnly(true);
        m_view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
        m_view->setFrameShape(QFrame::NoFrame);
        m_view->setLineWrapMode(QPlainTextEdit::NoWrap);
        m_view->setFont(monospaceFont());
        m_view->setAccessibleName(tr("Build log"));
        addWidget(m_view);
    }
    std::string shown = m_log.substr(0, maxShownLogBytes);
    if (shown.size() < m_log.size())
        shown += fmt::format("\n[{} more are not shown]", formatBytes(m_log.size() - shown.size()));
    m_view->setPlainText(QString::fromStdString(shown));
    setCurrentWidget(m_view);
}

} // namespace clyde
