#include "gui/window/main_window.h"

#include "gui/assist/feature.h"
#include "gui/bench/feature.h"
#include "gui/course/feature.h"
#include "gui/debugger/feature.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/grading/feature.h"
#include "gui/host_code/feature.h"
#include "gui/panels/problems_panel.h"
#include "gui/profile/feature.h"
#include "gui/shell/build_log_commands.h"
#include "gui/shell/open_files.h"
#include "gui/shell/run_tool_bar.h"
#include "gui/shell/status_line.h"
#include "gui/shell/wait_notice.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/icons.h"
#include "gui/tune/feature.h"
#include "gui/welcome/feature.h"
#include "gui/widgets/pages.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenu>
#include <QPushButton>

#include "gui/help/feature.h"
#include "gui/project/feature.h"
#include <set>

namespace clyde {

MainWindow::MainWindow(const QStringList& files)
    : m_editors(new EditorArea), m_deviceNotice(new NoticeBar), m_banner(new NoticeBar), m_devices(m_engines),
      m_context(*m_editors, m_engines, m_devices), m_check(m_context), m_docks(*this),
      m_panels(m_docks, *m_editors, m_context),
      m_presenter(m_context, *m_editors, *m_banner, m_panels, m_docks, m_check),
      m_toolBar(new RunToolBar(m_context, m_devices)), m_menus(*this, *m_editors)
{
    setWindowIcon(icon("logo"));
    addEditors();
    addCommands();
    setStatusBar(new StatusLine(m_context, *m_editors, m_check));
    m_docks.restore();
    followDevices();
    followDocuments();
    openFirstFiles(*m_editors, files);
    showTitle();
}

MainWindow::~MainWindow()
{
    // The widgets use this object's members, so they must go first, and unheard.
    m_editors->blockSignals(true);
    m_context.blockSignals(true);
    m_engines.blockSignals(true);
    qDeleteAll(findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::addEditors()
{
    m_deviceNotice->setObjectName("deviceNotice");
    m_banner->setObjectName("runBanner");
    auto* waitNotice = new NoticeBar;
    waitNotice->setObjectName("waitNotice");
    tellOfWaits(m_engines.device, *waitNotice);
    auto* centre = new QWidget;
    stackParts(centre, {{m_deviceNotice}, {m_editors, 1}, {m_banner}, {waitNotice}});
    setCentralWidget(centre);
}

void MainWindow::addCommands()
{
    addToolBar(m_toolBar);
    const ActionGroup workflowMenu = m_toolBar->fillRunMenu(m_menus.run, m_check.action());
    addBuildLogCommands(*m_menus.run, m_context, *m_editors, [this] { m_docks.reveal(m_panels.problems); });
    m_menus.run->addSeparator();
    m_menus.run->addActions({m_panels.problems->nextAction(), m_panels.problems->previousAction()});
    m_editors->emptyState()->addButton(tr("Examples"))->setMenu(m_menus.examples);

    const WindowParts parts{*this,    *m_editors,  m_devices, m_context,    m_docks,
                            m_panels, m_presenter, m_menus,   workflowMenu, m_toolBar->workflowButtons()};
    const CodeAssistant& assistant = addAssistance(parts);
    Debugger& debugger = addDebugger(parts);
    addProfile(parts, addBench(parts));
    addTune(parts);
    addHostCode(parts);
    addGrading(parts);
    addWelcome(parts, addCourse(parts, debugger));
    addProject(parts, assistant);
    addHelp(parts, *m_check.action());
    m_docks.fillMenu(m_menus.panels);
}

void MainWindow::followDevices()
{
    connect(&m_devices, &DeviceSelection::changed, m_deviceNotice, &QWidget::hide);
    connect(&m_devices, &DeviceSelection::troubleFound, this, [this](const Error& trouble) {
        m_deviceNotice->tell(Severity::Warning,
                             QString::fromStdString(fmt::format("{}.\n{}", trouble.message, trouble.help)).trimmed(),
                             {{tr("Look Again"), [this] { m_devices.refresh(); }}});
    });
    m_devices.refresh();
}

void MainWindow::followDocuments()
{
    connect(m_editors, &EditorArea::currentChanged, this, &MainWindow::showTitle);
    connect(m_editors, &EditorArea::modifiedChanged, this, &MainWindow::showTitle);
    connect(m_editors, &EditorArea::documentRenamed, this, &MainWindow::showTitle);

    // Not only on closing, so that the tabs also return after a power cut.
    auto* remember = new QTimer(this);
    remember->setSingleShot(true);
    remember->setInterval(std::chrono::seconds(2));
    connect(remember, &QTimer::timeout, this, [this] { rememberOpenFiles(*m_editors); });
    for (const auto signal : {&EditorArea::documentOpened, &EditorArea::documentClosed, &EditorArea::documentSaved})
        connect(m_editors, signal, remember, qOverload<>(&QTimer::start));
}

void MainWindow::showTitle()
{
    const Document* document = m_editors->current();
    setWindowTitle(document ? QString::fromStdString(fileNameOf(document->path())) + "[*] – Clyde" : "Clyde[*]");
    setWindowModified(document && document->isModified());
}

bool MainWindow::focusNextPrevChild(bool next)
{
    std::set<const QWidget*> passed;
    while (QMainWindow::focusNextPrevChild(next))
        if (!m_docks.isCovered(focusWidget()) || !passed.insert(focusWidget()).second)
            return true;
    return false;
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_editors->confirmQuit())
        return event->ignore();
    m_context.stop();
    rememberOpenFiles(*m_editors);
    m_docks.save();
    event->accept();
}

} // namespace clyde
