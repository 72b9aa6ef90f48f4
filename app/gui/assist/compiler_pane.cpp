#include "gui/assist/compiler_pane.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QSplitter>
#include <QStackedWidget>
#include <QTreeWidget>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds pauseBeforeCompiling{600};
constexpr int linkMarker = 20;
constexpr int linkArrow = 21;

} // namespace

CompilerPane::CompilerPane(EditorArea& editors, WorkbenchContext& context)
    : BackgroundPane(context, pauseBeforeCompiling), m_editors(editors)
{
    setAccessibleName(tr("Compiler"));
    setFocusPolicy(Qt::TabFocus); // until it has its controls
    connect(&context, &WorkbenchContext::activeChanged, this, &CompilerPane::refresh);
    connect(&context, &WorkbenchContext::answered, this,
            [this](const JobAnswerPointer& answer) { follow(answer->report); });
    connect(&editors, &EditorArea::textChanged, this, [this](const Document* document) {
        if (document->editor()->language() == CodeEditor::Language::OpenCl)
            refresh();
    });
    connect(&editors, &EditorArea::caretMoved, this, &CompilerPane::followSource);
}

void CompilerPane::makeWidgets()
{
    // In the order of Product.
    m_products = makeTabBar("", tr("Compiler output"), {tr("Preprocessed"), tr("IR / PTX"), tr("Assembly")});
    m_products->setCurrentIndex(static_cast<int>(Product::Ir));
    m_provenance = makeLabel("provenance");
    setTextColour(m_provenance, Colour::Muted);

    m_text = new CodeEditor;
    m_text->setAccessibleName(tr("Compiler output text"));
    m_text->send(CodeEditor::SCI_MARKERDEFINE, linkMarker, CodeEditor::SC_MARK_BACKGROUND);
    m_text->send(CodeEditor::SCI_MARKERDEFINE, linkArrow, CodeEditor::SC_MARK_ARROW);
    // The arrow goes in the first margin, clear of the line numbers in the second.
    m_text->send(CodeEditor::SCI_SETMARGINMASKN, 0, 1 << linkArrow);
    m_text->send(CodeEditor::SCI_SETMARGINMASKN, 1, 0);
    m_text->installEventFilter(this);
    m_text->viewport()->installEventFilter(this);
    m_kernels = new QTreeWidget;
    m_kernels->setAccessibleName(tr("Kernel resources"));
    m_kernels->setColumnCount(2);
    m_kernels->setHeaderHidden(true);
    m_kernels->setIndentation(12);
    m_kernels->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    auto* splitter = new QSplitter;
    splitter->addWidget(m_text);
    splitter->addWidget(m_kernels);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({600, 230});
    m_empty = new EmptyState("build", tr("Compiling…"), {});
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_empty);
    m_pages->addWidget(splitter);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(0, 0, 8, 0);
    bar->setSpacing(12);
    bar->addWidget(m_products);
    bar->addWidget(m_provenance, 1);
    stackParts(this, {{bar}, {m_pages, 1}});
    setFocusPolicy(Qt::NoFocus);
    setFocusProxy(m_text);

    connect(m_products, &QTabBar::currentChanged, this, [this] {
        refresh();
        startIfDue();
    });
    connect(m_text, &CodeEditor::caretMoved, this, [this] {
        if (m_text->hasFocus())
            showSource(false);
    });
    connect(&Theme::instance(), &Theme::changed, this, &CompilerPane::followSource);
}

void CompilerPane::follow(const ReportPointer& report)
{
    const std::string device = report->device ? report->device->id : "";
    const bool buildWasStopped = report->status == Status::Stopped && !report->program;
    if (buildWasStopped || (report->source == m_followedProgram && device == m_followedDevice))
        return;
    m_followedProgram = report->source;
    m_followedDevice = device;
    refresh();
}

void CompilerPane::refresh()
{
    BackgroundPane::refresh();
    if (hasWidgets())
        showProvenance();
}

void CompilerPane::start(std::optional<Request> request)
{
    if (!request) {
        m_empty->setContent("build", tr("Nothing to compile"),
                            tr("Open a kernel to see what the compiler makes of it."));
        m_listing = {};
        showProvenance();
        return m_pages->setCurrentWidget(m_empty);
    }
    const auto product = static_cast<Product>(m_products->currentIndex());
    submit([request, product](Session& session) { return emitProgram(session, *request, product); },
           [this](Emission emission) { present(std::move(emission)); });
}

void CompilerPane::present(Emission emission)
{
    const bool isSameKind = emission.listing && emission.listing->language == m_listing.language;
    m_listing = std::move(emission.listing).value_or(Listing());
    showProvenance();
    m_pages->setCurrentIndex(m_listing.language.empty() ? 0 : 1);
    if (m_listing.language.empty()) {
        const Diagnostics& found = emission.report.diagnostics;
        const auto error = std::ranges::min_element(found, {}, &Diagnostic::severity);
        const bool failed = emission.report.status == Status::BuildFailed;
        return m_empty->setContent("build", failed ? tr("The program does not build") : tr("Nothing to show"),
                                   failed || error == found.end() ? tr("Correct the errors under Problems.")
                                                                  : QString::fromStdString(error->message));
    }
    const long top = isSameKind ? m_text->send(CodeEditor::SCI_GETFIRSTVISIBLELINE) : 0;
    m_text->send(CodeEditor::SCI_SETREADONLY, 0);
    m_text->setLanguage(m_products->currentIndex() == static_cast<int>(Product::Preprocessed)
                            ? CodeEditor::Language::OpenCl
                            : CodeEditor::Language::Plain);
    m_text->load(m_listing.text);
    m_text->send(CodeEditor::SCI_SETREADONLY, 1);
    m_text->send(CodeEditor::SCI_SETFIRSTVISIBLELINE, top);
    showKernels(emission.kernels);
    followSource();
}

void CompilerPane::showKernels(const std::vector<KernelResources>& kernels)
{
    m_kernels->clear();
    m_kernels->setVisible(!kernels.empty());
    for (const KernelResources& resources : kernels) {
        auto* item = new QTreeWidgetItem(m_kernels, {QString::fromStdString(resources.kernel.name)});
        QFont bold = font();
        bold.setBold(true);
        item->setFont(0, bold);
        item->setFirstColumnSpanned(true);
        for (const auto& [label, value] : describeResources(resources))
            item->addChild(new QTreeWidgetItem({QString::fromStdString(label), QString::fromStdString(value)}));
    }
    m_kernels->expandAll();
}

void CompilerPane::showProvenance()
{
    const bool isOld = !m_listing.language.empty() && !isUpToDate();
    m_provenance->setText(isOld ? tr("Stale: compiling again…") : QString::fromStdString(m_listing.provenance));
}

void CompilerPane::markLinesOf(const SourceLocation& origin, bool scroll)
{
    m_text->SendScintilla(CodeEditor::SCI_MARKERSETBACK, linkMarker, colour(Colour::NoteBackground));
    m_text->SendScintilla(CodeEditor::SCI_MARKERSETBACK, linkArrow, colour(Colour::Accent));
    m_text->SendScintilla(CodeEditor::SCI_MARKERSETFORE, linkArrow, colour(Colour::Accent));
    m_text->send(CodeEditor::SCI_MARKERDELETEALL, linkMarker);
    m_text->send(CodeEditor::SCI_MARKERDELETEALL, linkArrow);
    for (std::size_t line = 0; origin.line > 0 && line < m_listing.origins.size(); ++line) {
        if (m_listing.origins[line] != origin)
            continue;
        m_text->send(CodeEditor::SCI_MARKERADDSET, line, 1 << linkMarker | 1 << linkArrow);
        if (std::exchange(scroll, false))
            m_text->send(CodeEditor::SCI_SETFIRSTVISIBLELINE, line > 0 ? line - 1 : 0);
    }
}

void CompilerPane::followSource()
{
    const Document* document = m_editors.current();
    if (m_text && document && isUpToDate())
        markLinesOf({document->path(), document->editor()->lineAt(document->editor()->caret())}, !m_text->hasFocus());
}

void CompilerPane::showSource(bool takeFocus)
{
    const auto line = static_cast<std::size_t>(m_text->lineAt(m_text->caret()));
    if (line > m_listing.origins.size() || m_listing.origins[line - 1].line == 0 || !isUpToDate())
        return;
    const SourceLocation origin = m_listing.origins[line - 1];
    const Document* document = m_editors.current();
    if (takeFocus) {
        m_editors.showLocation(origin);
    } else if (document && document->path() == origin.file) {
        const std::size_t start = document->editor()->offsetOf(origin.line, 1);
        document->editor()->select({start, document->editor()->lineRange(origin.line).end});
    }
    markLinesOf(origin, false);
}

bool CompilerPane::eventFilter(QObject*, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool opens = key == Qt::Key_Return || key == Qt::Key_Enter || event->type() == QEvent::MouseButtonDblClick;
    if (opens)
        showSource(true);
    return opens;
}

} // namespace clyde
