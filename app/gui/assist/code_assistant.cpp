#include "gui/assist/code_assistant.h"

#include "gui/assist/lookup.h"
#include "gui/assist/outline_popup.h"
#include "gui/assist/typing_aid.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/presentation.h"

#include "base/text.h"
#include "gui/editor/notice_bar.h"
#include "plan/experiment_help.h"
#include "workflows/listing_tools.h"
#include <QAction>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QToolTip>
#include <QWidgetAction>

namespace clyde {
namespace {

constexpr int pointerSlack = 12;

QString richText(const std::string& text)
{
    return asRichText(QString::fromStdString(text));
}

QString toolTipFor(const Description& description)
{
    constexpr std::size_t longestUnwrapped = 80;
    const bool fits = std::max(description.declaration.size(), description.about.size()) <= longestUnwrapped;
    QString html =
        QString("<table %1><tr><td %2><code><b>%3</b></code>")
            .arg(fits ? "" : "width='480'", fits ? "style='white-space:pre'" : "", richText(description.declaration));
    for (const std::string& line : {description.size, description.about})
        if (!line.empty())
            html += "<br>" + richText(line);
    return html + "</td></tr></table>";
}

Description describeKeyAt(const CodeEditor& editor, std::size_t offset)
{
    const ByteRange word = editor.wordAt(offset);
    Description description;
    if (const Key* key = keyWrittenAt(editor.bytes(), word.start, editor.bytes(word))) {
        description.declaration = fmt::format("{} = {}", key->name, key->example);
        description.about = key->plainMeaning();
    }
    return description;
}

QPoint placeBelow(const CodeEditor* editor, std::size_t offset)
{
    return editor->viewport()->mapToGlobal(editor->rectAt(offset).topLeft());
}

/// Answers a command that came to nothing, beside the text that it was about.
void tellAt(CodeEditor* editor, std::size_t offset, const QString& text)
{
    QToolTip::showText(placeBelow(editor, offset), "<qt>" + asRichText(text) + "</qt>", editor);
}

} // namespace

CodeAssistant::CodeAssistant(EditorArea& editors, WorkbenchContext& context, QObject* parent)
    : QObject(parent), m_editors(editors), m_lookup(std::make_unique<Lookup>(context))
{
    addCommand("complete", tr("Complete &Word"), tr("Ctrl+Space"), [this](Document* d) { m_aids[d]->complete(); });
    addCommand("signature", tr("Show &Parameters"), tr("Ctrl+Shift+Space"),
               [this](Document* d) { m_aids[d]->showSignature(); });
    addCommand("snippet", tr("Insert &Snippet"), tr("Ctrl+J"), [this](Document* d) { m_aids[d]->offerSnippets(); });
    addCommand("describe", tr("&Describe Name"), tr("Ctrl+I"),
               [this](Document* d) { describe(d, d->editor()->caret(), {}); });
    addCommand("definition", tr("&Go to Definition"), tr("F12"),
               [this](Document* d) { goToDefinition(d, d->editor()->caret()); });
    addCommand("references", tr("Find &References"), tr("Shift+F12"), [this](Document* d) { findReferences(d); });
    m_back = addCommand("back", tr("Go &Back"), tr("Alt+Left"), [this](Document*) { goBack(); });
    addCommand("outline", tr("&Outline…"), tr("Ctrl+Shift+O"), [this](Document* d) { showOutline(d); });
    QAction* renaming = addCommand("rename", tr("Re&name…"), tr("F2"), [this](Document* d) { rename(d); });
    addCommand("format", tr("&Format"), tr("Ctrl+Shift+I"), [this](Document* d) { format(d); });
    editors.addContextActions(m_actions.mid(4));
    // In a table, F2 edits a cell.
    renaming->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    editors.addAction(renaming);

    connect(&editors, &EditorArea::documentClosed, this, [this](const Document* document) { m_aids.remove(document); });
    connect(&editors, &EditorArea::documentOpened, this, &CodeAssistant::attach);
    connect(&editors, &EditorArea::currentChanged, this, &CodeAssistant::enableCommands);
    connect(&editors, &EditorArea::documentRenamed, this, &CodeAssistant::enableCommands);
    enableCommands();
}

CodeAssistant::~CodeAssistant() = default;

QAction* CodeAssistant::addCommand(const char* name, const QString& text, const QKeySequence& keys,
                                   const std::function<void(Document*)>& command)
{
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, [this, command] {
        m_editors.current()->editor()->setFocus();
        command(m_editors.current());
    });
    m_actions << action;
    return action;
}

void CodeAssistant::enableCommands()
{
    const Document* document = m_editors.current();
    const CodeEditor::Language language = document ? document->editor()->language() : CodeEditor::Language::Plain;
    for (QAction* action : m_actions)
        action->setEnabled(language == CodeEditor::Language::OpenCl ||
                           (language == CodeEditor::Language::Toml &&
                            (action->objectName() == "complete" || action->objectName() == "describe")));
    m_back->setEnabled(document && !m_jumpedFrom.empty());
}

void CodeAssistant::attach(Document* document)
{
    // It goes with whichever goes first: its document, or the lookup that it uses.
    connect(this, &QObject::destroyed, m_aids[document] = new TypingAid(document, *m_lookup), &QObject::deleteLater);
    connect(document->editor(), &CodeEditor::hovered, this,
            [this, document](std::size_t offset, const QPoint& pointer) { describe(document, offset, pointer); });
    connect(document->editor(), &CodeEditor::definitionRequested, this,
            [this, document](std::size_t offset) { goToDefinition(document, offset); });
}

void CodeAssistant::describe(Document* document, std::size_t offset, std::optional<QPoint> pointer)
{
    CodeEditor* editor = document->editor();
    const auto show = [this, editor, offset, pointer, revision = m_editors.revision()](Result<Description> found) {
        if (revision != m_editors.revision() ||
            (pointer && (QCursor::pos() - *pointer).manhattanLength() > pointerSlack))
            return;
        const ByteRange word = editor->wordAt(offset);
        const QRect area = pointer ? editor->rectAt(word.start).united(editor->rectAt(word.end)) : QRect();
        if (found && !found->declaration.empty())
            QToolTip::showText(pointer.value_or(placeBelow(editor, offset)), toolTipFor(*found), editor->viewport(),
                               area);
        else if (!pointer)
            tellAt(editor, offset,
                   found ? tr("There is no known name here.") : QString::fromStdString(found.error().message));
    };
    if (editor->language() == CodeEditor::Language::Toml)
        show(describeKeyAt(*editor, offset));
    else
        m_lookup->ask<DescriptionRequest>("description", document, offset, show);
}

void CodeAssistant::goToDefinition(Document* document, std::size_t offset)
{
    const auto go = [this, document, offset, revision = m_editors.revision()](Result<Description> found) {
        if (revision != m_editors.revision() || document != m_editors.current())
            return;
        if (!found)
            tellAt(document->editor(), offset, QString::fromStdString(found.error().message));
        else if (!found->definition.file.empty())
            jump(found->definition);
        else if (found->declaration.empty())
            tellAt(document->editor(), offset, tr("There is no known name here."));
        else
            tellAt(document->editor(), offset,
                   tr("%1 comes from OpenCL C or the build options, not from a file.")
                       .arg(QString::fromStdString(found->name)));
    };
    m_lookup->ask<DescriptionRequest>("definition", document, offset, go);
}

void CodeAssistant::findReferences(Document* document)
{
    const std::size_t offset = document->editor()->caret();
    m_lookup->ask<ReferencesRequest>(
        "references", document, offset, [this, document, offset](Result<References> found) {
            if (found && !found->places.empty())
                emit referencesFound(QString::fromStdString(found->name), found->places);
            else
                tellAt(document->editor(), offset,
                       found ? tr("There is no known name here.") : QString::fromStdString(found.error().message));
        });
}

void CodeAssistant::rename(Document* document)
{
    CodeEditor* editor = document->editor();
    const ByteRange word = editor->wordAt(editor->caret());
    auto* popup = new QMenu(editor);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    auto* field = new QLineEdit(QString::fromStdString(editor->bytes(word)));
    field->setAccessibleName(tr("New name"));
    field->setMinimumWidth(30 * field->fontMetrics().averageCharWidth());
    auto* action = new QWidgetAction(popup);
    action->setDefaultWidget(field);
    popup->addAction(action);
    connect(field, &QLineEdit::returnPressed, document, [=, this] {
        const auto plan = [name = field->text().trimmed().toStdString()](Session& session, const LookupPlace& at) {
            return planRename(session, at, name);
        };
        popup->close();
        m_editors.notice()->withdraw(m_renameNotice);
        m_lookup->submit("rename", document, word.start, plan,
                         [this, revision = m_editors.revision()](const Result<std::vector<Replacement>>& edits) {
                             if (edits && revision == m_editors.revision())
                                 return applyEdits(*edits);
                             m_renameNotice =
                                 tr("Not renamed: %1.")
                                     .arg(edits ? tr("the text has changed meanwhile") : edits.error().message.c_str());
                             m_editors.notice()->tell(Severity::Warning, m_renameNotice);
                         });
    });
    popup->popup(editor->viewport()->mapToGlobal(editor->rectAt(word.start).bottomLeft()));
    field->selectAll();
    field->setFocus();
}

/// As one undo step in each file, or not at all.
void CodeAssistant::applyEdits(const std::vector<Replacement>& edits)
{
    std::map<Document*, std::vector<CodeEditor::Splice>> splices;
    for (const Replacement& edit : edits) {
        const Result<Document*> document = m_editors.open(edit.range.file, EditorArea::Tab::Background);
        if (!document)
            return m_editors.notice()->tell(document.error());
        CodeEditor* editor = (*document)->editor();
        const std::size_t start = editor->offsetOf(edit.range.line, edit.range.column);
        splices[*document].push_back(
            {{start, start + byteCount(editor->bytes().substr(start), edit.range.length)}, edit.text});
    }
    std::vector<std::pair<QPointer<Document>, std::string>> results;
    for (auto& [document, own] : splices) {
        document->editor()->splice(std::move(own));
        results.emplace_back(document, document->text());
    }
    if (results.size() < 2)
        return;
    const auto undoAll = [results] {
        for (const auto& [document, text] : results)
            if (document && document->text() == text)
                document->undo();
    };
    m_renameNotice = tr("Renamed in %1 files. Ctrl+Z undoes it in one at a time.").arg(results.size());
    m_editors.notice()->tell(Severity::Note, m_renameNotice, {{tr("Undo in All"), undoAll}});
}

void CodeAssistant::format(Document* document)
{
    CodeEditor* editor = document->editor();
    std::optional<LineRange> lines;
    if (const ByteRange selected = editor->selection(); selected.size() > 0)
        lines = {{}, editor->lineAt(selected.start), editor->lineAt(selected.end - 1)};
    const auto work = [lines](Session& session, const LookupPlace& at) {
        return formatSource(session.control(), at.place.file, at.request.unsaved.at(at.place.file), lines);
    };
    m_lookup->submit(
        "format", document, 0, work, [this, editor, before = document->text()](const Result<std::string>& formatted) {
            if (!formatted)
                return m_editors.notice()->tell(
                    Severity::Warning,
                    tr("Not formatted: %1. %2").arg(formatted.error().message.c_str(), formatted.error().help.c_str()));
            if (editor->bytes() != before)
                return;
            // The caret stays after as many characters that are not blank.
            const auto isInk = [](char c) { return std::isspace(static_cast<unsigned char>(c)) == 0; };
            std::size_t caret = 0;
            for (auto ink = std::ranges::count_if(before.substr(0, editor->caret()), isInk);
                 ink > 0 && caret < formatted->size(); ++caret)
                ink -= isInk((*formatted)[caret]) ? 1 : 0;
            editor->replaceText(*formatted);
            editor->select({caret, caret});
        });
}

void CodeAssistant::showOutline(Document* document)
{
    CodeEditor* editor = document->editor();
    m_lookup->ask<OutlineRequest>("outline", document, 0, [this, editor](Result<std::vector<Symbol>> symbols) {
        if (!editor->isVisible())
            return;
        if (!symbols)
            return tellAt(editor, editor->caret(), QString::fromStdString(symbols.error().message));
        connect(new OutlinePopup(std::move(*symbols), editor->lineAt(editor->caret()), editor), &OutlinePopup::chosen,
                this, &CodeAssistant::jump);
    });
}

void CodeAssistant::jump(const SourceLocation& location)
{
    const Document* document = m_editors.current();
    SourceLocation here = document->editor()->locationOf(document->editor()->caret());
    here.file = document->path();
    if (m_editors.showLocation(location))
        m_jumpedFrom.push_back(std::move(here));
    enableCommands();
}

void CodeAssistant::goBack()
{
    const SourceLocation location = m_jumpedFrom.back();
    m_jumpedFrom.pop_back();
    m_editors.showLocation(location);
    enableCommands();
}

} // namespace clyde
