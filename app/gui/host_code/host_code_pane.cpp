#include "gui/host_code/host_code_pane.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/highlighting.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/icons.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QStackedWidget>
#include <QToolButton>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds pauseBeforeGenerating{250};
/// Wrapping measures each character, on the GUI thread.
constexpr std::size_t longestWrappedText = 32 << 10;

constexpr const char* cppKeywords =
    "auto bool catch char class const constexpr double else explicit false float for if inline int long nullptr "
    "private public return sizeof static static_assert struct template throw true try typename union unsigned using "
    "void while";

bool isHostText(const HostFile& file)
{
    return extensionOf(file.path) != ".bin" && extensionOf(file.path) != ".spv";
}

} // namespace

HostCodePane::HostCodePane(WorkbenchContext& context) : BackgroundPane(context, pauseBeforeGenerating)
{
    connect(&context, &WorkbenchContext::requestChanged, this, &HostCodePane::refresh);
    connect(&context, &WorkbenchContext::textChanged, this, &HostCodePane::refresh);
    connect(&context, &WorkbenchContext::activeChanged, this, &HostCodePane::reset);
}

void HostCodePane::makeWidgets()
{
    m_languages = makeTabBar("", tr("Host language"), {tr("C++"), tr("Python")});
    m_fileChoice = new QComboBox;
    m_fileChoice->setAccessibleName(tr("File of the host program"));
    m_fileChoice->setMinimumContentsLength(16);
    m_fileChoice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* save = new QToolButton;
    save->setText(tr("Export…"));
    save->setIcon(icon("export"));
    save->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_notice = makeLabel("hostCodeNotice", {8, 4, 8, 4});
    m_notice->hide();
    setTextColour(m_notice, Colour::Warning);
    m_text = new CodeEditor;
    m_text->setAccessibleName(tr("Host code"));
    m_text->send(CodeEditor::SCI_SETWRAPINDENTMODE, CodeEditor::SC_WRAPINDENT_INDENT);
    m_empty = new EmptyState("code", tr("Writing the host code…"), {});
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_text);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(0, 2, 4, 2);
    bar->setSpacing(8);
    bar->addWidget(m_languages);
    bar->addStretch();
    bar->addWidget(m_fileChoice);
    bar->addWidget(save);
    stackParts(this, {{bar}, {m_notice}, {m_pages, 1}});

    connect(m_languages, &QTabBar::currentChanged, this, [this] {
        reset();
        startIfDue();
    });
    connect(m_fileChoice, &QComboBox::activated, this, &HostCodePane::showFile);
    connect(save, &QToolButton::clicked, this, &HostCodePane::exportAsked);
}

HostLanguage HostCodePane::language() const
{
    return m_languages && m_languages->currentIndex() == 1 ? HostLanguage::Python : HostLanguage::Cpp;
}

void HostCodePane::reset()
{
    refresh();
    if (hasWidgets())
        showNothing(tr("Writing the host code…"), {});
}

void HostCodePane::start(std::optional<Request> request)
{
    if (!request)
        return showNothing(tr("No experiment"), tr("Open a kernel to see the C++ or Python that would run it."));
    submit([request, language = language()](Session& session) { return hostFilesFor(session, *request, language); },
           [this](Result<std::vector<HostFile>> files) { present(std::move(files)); });
}

void HostCodePane::showNothing(const QString& title, const QString& hint)
{
    m_files.clear();
    m_shownPath.clear();
    m_fileChoice->clear();
    m_notice->hide();
    m_empty->setContent("code", title, hint);
    m_pages->setCurrentWidget(m_empty);
}

void HostCodePane::present(Result<std::vector<HostFile>> files)
{
    if (!files) {
        const QString reason = QString::fromStdString(files.error().message);
        if (m_files.empty())
            return showNothing(tr("The experiment cannot run yet"), reason);
        m_notice->setText(tr("Stale: %1").arg(reason));
        setFaded(*m_text, true);
        return m_notice->show();
    }
    m_notice->hide();
    setFaded(*m_text, false);
    m_files = std::move(*files);
    std::erase_if(m_files, std::not_fn(isHostText));
    m_fileChoice->clear();
    for (const HostFile& file : m_files)
        m_fileChoice->addItem(QString::fromStdString(file.path));
    m_fileChoice->setCurrentText(QString::fromStdString(m_shownPath));
    showFile();
    m_pages->setCurrentWidget(m_text);
}

void HostCodePane::showFile()
{
    const HostFile& file = m_files.at(m_fileChoice->currentIndex());
    const bool wraps = file.contents.size() <= longestWrappedText;
    m_text->send(CodeEditor::SCI_SETWRAPMODE, wraps ? CodeEditor::SC_WRAP_WORD : CodeEditor::SC_WRAP_NONE);
    m_text->send(CodeEditor::SCI_SETREADONLY, 0);
    if (std::exchange(m_shownPath, file.path) == file.path) {
        // The caret goes to what an edit changed, which shows what the edit means in host code.
        const TextEdit edit = smallestEdit(m_text->bytes(), file.contents.text());
        const bool hasChanged = m_text->bytes() != file.contents.text();
        m_text->replaceText(file.contents.text());
        m_text->send(CodeEditor::SCI_EMPTYUNDOBUFFER);
        if (hasChanged)
            m_text->select({edit.offset, edit.offset});
    } else {
        const std::string extension = extensionOf(file.path);
        m_text->setLanguage(languageOf(file.path));
        if (extension == ".cpp" || extension == ".hpp")
            m_text->SendScintilla(CodeEditor::SCI_SETKEYWORDS, 0UL, cppKeywords);
        m_text->load(file.contents.text());
    }
    m_text->send(CodeEditor::SCI_SETREADONLY, 1);
}

} // namespace clyde
