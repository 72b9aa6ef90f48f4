#include "gui/panels/problems_panel.h"

#include "gui/editor/editor_area.h"
#include "gui/panels/problem_details.h"
#include "gui/panels/problems_model.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/icons.h"
#include "gui/theme/spaced_cells.h"
#include "gui/widgets/pages.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QStackedWidget>
#include <QTimer>
#include <QTreeView>

namespace clyde {
namespace {

QTreeView* makeProblemTree(ProblemsModel* model)
{
    auto* tree = new QTreeView;
    tree->setModel(model);
    tree->setAccessibleName(ProblemsPanel::tr("Problems"));
    tree->setItemDelegate(new SpacedCells(tree));
    tree->setFrameShape(QFrame::NoFrame);
    tree->setUniformRowHeights(true);
    tree->setAllColumnsShowFocus(true);
    tree->setIndentation(16);
    tree->setMinimumHeight(40);
    tree->setHeaderHidden(true);
    QHeaderView* header = tree->header();
    header->setStretchLastSection(false);
    header->setResizeContentsPrecision(20);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(ProblemsModel::MessageColumn, QHeaderView::Stretch);

    auto* copy = new QAction(icon("copy"), ProblemsPanel::tr("&Copy"), tree);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    QObject::connect(copy, &QAction::triggered, tree, [tree, model] {
        if (const Diagnostic* one = model->diagnosticAt(tree->currentIndex())) {
            const QString place = tree->currentIndex().siblingAtColumn(ProblemsModel::PlaceColumn).data().toString();
            const std::string text = fmt::format("{}: {}\n{}", nameOf(one->severity), one->message, one->help);
            QApplication::clipboard()->setText((place.isEmpty() ? place : place + ": ") + QString::fromStdString(text));
        }
    });
    tree->addAction(copy);
    tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    return tree;
}

} // namespace

ProblemsPanel::ProblemsPanel(EditorArea* editors, QWidget* parent)
    : QWidget(parent), m_editors(editors), m_model(new ProblemsModel(this)), m_pages(new QStackedWidget),
      m_tree(makeProblemTree(m_model)), m_details(new ProblemDetails(editors)),
      m_next(new QAction(icon("down"), tr("N&ext Problem"), this)),
      m_previous(new QAction(icon("up"), tr("&Previous Problem"), this))
{
    m_pages->addWidget(new EmptyState("success", tr("No problems"),
                                      tr("Errors and warnings appear here as you type, build and run.")));
    m_pages->addWidget(m_tree);
    stackParts(this, {{m_pages, 1}, {m_details}});
    setFocusProxy(m_tree);

    m_next->setShortcut(Qt::Key_F8);
    m_previous->setShortcut(Qt::SHIFT | Qt::Key_F8);
    editors->addActions({m_next, m_previous});
    connect(m_next, &QAction::triggered, this, [this] { step(1); });
    connect(m_previous, &QAction::triggered, this, [this] { step(-1); });
    connect(m_tree, &QTreeView::clicked, this, &ProblemsPanel::goTo);
    connect(m_tree, &QTreeView::activated, this, &ProblemsPanel::goTo);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, &ProblemsPanel::showDetails);
    connect(editors, &EditorArea::diagnosticsChanged, this, [this] {
        // Marking a long list takes a frame already, so listing it gets the next one.
        constexpr std::size_t longList = 2000;
        if (m_editors->diagnostics().size() < longList)
            return refresh();
        QTimer::singleShot(0, this, &ProblemsPanel::refresh);
    });
    refresh();
}

int ProblemsPanel::problemCount() const
{
    return m_model->problemCount();
}

QString ProblemsPanel::summary() const
{
    QStringList parts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
        if (const int count = m_model->count(severity); count > 0)
            parts << QString("%L1 %2%3").arg(count).arg(QString::fromUtf8(nameOf(severity)), count > 1 ? "s" : "");
    return parts.isEmpty() ? tr("No problems") : parts.join(", ");
}

void ProblemsPanel::refresh()
{
    // A problem that the user chose stays selected, and open. Otherwise the gravest takes its place.
    QModelIndex root = m_tree->currentIndex().siblingAtColumn(0);
    while (root.parent().isValid())
        root = root.parent();
    if (!m_isVisited && !m_tree->hasFocus() && !m_tree->isExpanded(root))
        root = {};
    const Diagnostic selected = root.isValid() ? *m_model->diagnosticAt(root) : Diagnostic();
    const bool wasExpanded = m_tree->isExpanded(root);

    m_model->setDiagnostics(m_editors->diagnostics());
    QModelIndex again;
    for (int row = 0; row < m_model->rowCount() && root.isValid(); ++row) {
        const Diagnostic& candidate = *m_model->diagnosticAt(m_model->index(row, 0));
        if (candidate.message == selected.message && (!again.isValid() || candidate.location == selected.location))
            again = m_model->index(row, 0);
    }
    m_isVisited = m_isVisited && again.isValid();
    m_tree->setExpanded(again, wasExpanded);
    m_tree->setCurrentIndex(again.isValid() || problemCount() == 0 ? again : m_model->index(0, 0));
    m_pages->setCurrentIndex(m_model->rowCount() > 0 ? 1 : 0);
    m_next->setEnabled(problemCount() > 0);
    m_previous->setEnabled(problemCount() > 0);
    showDetails();
    emit summaryChanged();
}

void ProblemsPanel::step(int direction)
{
    QModelIndex root = m_tree->currentIndex();
    while (root.parent().isValid())
        root = root.parent();
    const int count = problemCount();
    const int move = direction > 0 && !m_isVisited ? 0 : direction;
    const QModelIndex next = m_model->index((qMax(root.row(), 0) + move + count) % count, 0);
    m_tree->setCurrentIndex(next);
    goTo(next);
}

void ProblemsPanel::showDetails()
{
    const QModelIndex index = m_tree->currentIndex().siblingAtColumn(0);
    const Diagnostic* diagnostic = m_model->diagnosticAt(index);
    const bool isCutShort = diagnostic && (diagnostic->message.find('\n') != std::string::npos ||
                                           m_tree->sizeHintForIndex(index).width() > m_tree->visualRect(index).width());
    m_details->present(diagnostic, isCutShort);
    m_details->setFixedHeight(qMin(m_details->heightFor(width()), qMax(36, height() * 3 / 5)));
}

void ProblemsPanel::resizeEvent(QResizeEvent*)
{
    showDetails();
}

void ProblemsPanel::goTo(const QModelIndex& index)
{
    m_isVisited = true;
    if (const Diagnostic* diagnostic = m_model->diagnosticAt(index))
        m_editors->showDiagnosed(diagnostic->location);
}

} // namespace clyde
