#include "gui/panels/report_dialog.h"

#include "gui/editor/editor_area.h"
#include "gui/panels/problems_model.h"
#include "gui/theme/empty_state.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QStackedWidget>
#include <QTreeView>

namespace clyde {
namespace {

QLabel* makeParagraph(const QString& text)
{
    QLabel* label = makeLabel();
    label->setText(text);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace

ReportDialog::ReportDialog(const QString& title, const QString& introduction, QWidget* upper, EditorArea& editors)
    : QDialog(editors.window()), m_editors(editors), m_model(new ProblemsModel(this)), m_pages(new QStackedWidget),
      m_empty(new EmptyState("log", {}, {})), m_tree(new QTreeView), m_help(makeParagraph({}))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_tree->setModel(m_model);
    m_tree->setAccessibleName(tr("Problems"));
    m_tree->setUniformRowHeights(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_tree->header()->setSectionResizeMode(ProblemsModel::MessageColumn, QHeaderView::Stretch);
    m_tree->setColumnWidth(ProblemsModel::PlaceColumn, fontMetrics().averageCharWidth() * 24);
    m_tree->hideColumn(ProblemsModel::OriginColumn);
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_tree);
    m_help->setFixedHeight(fontMetrics().lineSpacing() * 4);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_mark = buttons->addButton(tr("&Mark in Editor"), QDialogButtonBox::AcceptRole);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeParagraph(introduction));
    layout->addWidget(upper, 1);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_help);
    layout->addWidget(buttons);
    m_mark->setDefault(true);
    resize(860, 560);
    upper->setFocus();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::markInEditor);
    connect(m_tree, &QTreeView::doubleClicked, m_mark, &QPushButton::click);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, &ReportDialog::showHelp);
}

void ReportDialog::showReport(ReportPointer report, std::uint64_t revision)
{
    m_report = std::move(report);
    m_revision = revision;
    m_model->setDiagnostics(m_report->diagnostics);
    m_pages->setCurrentWidget(m_tree);
    m_tree->setCurrentIndex(m_model->index(0, 0));
    m_tree->expand(m_tree->currentIndex());
    m_mark->setEnabled(std::ranges::any_of(m_report->diagnostics, [this](const Diagnostic& one) {
        return m_report->source && m_report->source->source.findFile(one.location.file);
    }));
}

void ReportDialog::showNothing(const QString& iconName, const QString& title, const QString& hint)
{
    m_model->setDiagnostics({});
    m_empty->setContent(iconName, title, hint);
    m_pages->setCurrentWidget(m_empty);
    m_help->clear();
    m_mark->setEnabled(false);
}

void ReportDialog::showHelp()
{
    constexpr std::size_t longestShown = 2'000;
    const Diagnostic* chosen = m_model->diagnosticAt(m_tree->currentIndex());
    m_help->setText(
        chosen ? QString::fromStdString((chosen->help.empty() ? chosen->message : chosen->help).substr(0, longestShown))
               : QString());
}

void ReportDialog::markInEditor()
{
    const ProgramSource& program = m_report->source->source;
    TextOverlay texts;
    for (const auto* files : {&program.sources, &program.headers})
        for (const SourceFile& file : *files)
            texts[file.path] = file.written();
    // These are not the chosen device's verdict, and must not look like it.
    Diagnostics foreign = m_report->diagnostics;
    for (Diagnostic& diagnostic : foreign)
        diagnostic.message += fmt::format(" [{}]", m_report->device ? m_report->device->name : "pasted log");
    m_editors.setDiagnostics(std::move(foreign), m_revision, texts);
    if (const Diagnostic* chosen = m_model->diagnosticAt(m_tree->currentIndex());
        chosen && texts.contains(chosen->location.file))
        m_editors.showDiagnosed(chosen->location);
    emit marked();
    accept();
}

} // namespace clyde
