#include "gui/editor/find_bar.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/scintilla_slots.h"
#include "gui/theme/theme.h"

#include <QAction>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t maxHighlights = 5000;

QToolButton* addBarButton(QLayout* layout, const QString& name, const QString& text, const QString& iconName = {})
{
    auto* button = new QToolButton;
    button->setText(text);
    if (!iconName.isEmpty())
        button->setIcon(icon(iconName));
    button->setAutoRaise(true);
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setFocusPolicy(Qt::TabFocus);
    layout->addWidget(button);
    return button;
}

QLineEdit* makeField(const QString& name)
{
    auto* field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    return field;
}

} // namespace

FindBar::FindBar(QWidget* parent) : QWidget(parent)
{
    hide();
    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setInterval(100);
    connect(&m_refreshTimer, &QTimer::timeout, this, &FindBar::refresh);
}

void FindBar::build()
{
    m_find = makeField(tr("Find"));
    m_replace = makeField(tr("Replace with"));
    m_replaceButtons = new QWidget;
    m_status = new QLabel;
    m_status->setMinimumWidth(fontMetrics().horizontalAdvance(tr("No matches")) + 16);
    m_status->setAlignment(Qt::AlignCenter);
    auto* findRow = new QHBoxLayout;
    auto* replaceRow = new QHBoxLayout(m_replaceButtons);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 4, 4);
    grid->setSpacing(4);
    grid->addWidget(m_find, 0, 0);
    grid->addWidget(m_replace, 1, 0);
    grid->addLayout(findRow, 0, 1);
    grid->addWidget(m_replaceButtons, 1, 1);
    grid->setColumnStretch(0, 1);

    connect(m_find, &QLineEdit::textEdited, this, &FindBar::restart);
    m_matchCase = addBarButton(findRow, tr("Match case"), "Aa");
    m_wholeWords = addBarButton(findRow, tr("Whole words"), tr("Word"));
    m_pattern = addBarButton(findRow, tr("Regular expression"), ".*");
    for (QToolButton* option : {m_matchCase, m_wholeWords, m_pattern}) {
        option->setCheckable(true);
        connect(option, &QToolButton::toggled, this, &FindBar::restart);
    }
    findRow->addWidget(m_status);
    connect(addBarButton(findRow, tr("Previous match"), {}, "up"), &QToolButton::clicked, this, [this] { step(-1); });
    connect(addBarButton(findRow, tr("Next match"), {}, "down"), &QToolButton::clicked, this, [this] { step(1); });
    connect(addBarButton(findRow, tr("Close"), {}, "close"), &QToolButton::clicked, this, &FindBar::finish);

    replaceRow->setContentsMargins({});
    QToolButton* one = addBarButton(replaceRow, tr("Replace (Enter)"), tr("Replace"));
    QToolButton* every = addBarButton(replaceRow, tr("Replace all (Ctrl+Enter)"), tr("Replace All"));
    one->setAutoRaise(false);
    every->setAutoRaise(false);
    connect(one, &QToolButton::clicked, this, &FindBar::replaceCurrent);
    connect(every, &QToolButton::clicked, this, &FindBar::replaceEvery);
    replaceRow->addStretch();

    setTabOrder(m_find, m_replace);

    auto* escape = new QAction(this);
    escape->setShortcut(Qt::Key_Escape);
    escape->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(escape, &QAction::triggered, this, &FindBar::finish);
    parentWidget()->addAction(escape);
    connect(this, &FindBar::shownChanged, escape, &QAction::setEnabled);
}

void FindBar::setEditor(CodeEditor* editor)
{
    if (m_editor) {
        clearHighlights();
        m_editor->disconnect(&m_refreshTimer);
    }
    m_editor = editor;
    if (!editor)
        return finish();
    connect(editor, &CodeEditor::textChanged, &m_refreshTimer, [this] {
        m_matches.reset();
        m_refreshTimer.start();
    });
    m_refreshTimer.start();
}

void FindBar::start(bool withReplace)
{
    if (!m_editor)
        return;
    if (!m_find)
        build();
    const ByteRange selection = m_editor->selection();
    if (selection.size() > 0 && m_editor->lineAt(selection.start) == m_editor->lineAt(selection.end) &&
        !m_pattern->isChecked())
        m_find->setText(QString::fromStdString(m_editor->bytes(selection)));
    m_matches.reset();
    m_beforeTyping = m_afterTyping = selection;
    m_replace->setVisible(withReplace);
    m_replaceButtons->setVisible(withReplace);
    show();
    emit shownChanged(true);
    m_find->selectAll();
    m_find->setFocus();
    refresh();
}

void FindBar::finish()
{
    if (m_editor) {
        clearHighlights();
        m_editor->setFocus();
    }
    hide();
    emit shownChanged(false);
}

void FindBar::search(const std::function<void(ByteRange)>& visit) const
{
    const std::string wanted = m_find->text().toStdString();
    m_editor->send(CodeEditor::SCI_SETSEARCHFLAGS,
                   (m_matchCase->isChecked() ? CodeEditor::SCFIND_MATCHCASE : 0) |
                       (m_wholeWords->isChecked() ? CodeEditor::SCFIND_WHOLEWORD : 0) |
                       (m_pattern->isChecked() ? CodeEditor::SCFIND_REGEXP | CodeEditor::SCFIND_POSIX : 0));
    for (std::size_t from = 0; !wanted.empty() && from < m_editor->length();) {
        m_editor->send(CodeEditor::SCI_SETTARGETRANGE, from, static_cast<long>(m_editor->length()));
        const long start = m_editor->SendScintilla(CodeEditor::SCI_SEARCHINTARGET, wanted.size(), wanted.c_str());
        if (start < 0)
            return;
        const ByteRange match{static_cast<std::size_t>(start),
                              static_cast<std::size_t>(m_editor->send(CodeEditor::SCI_GETTARGETEND))};
        visit(match);
        from = match.size() > 0 ? match.end : m_editor->send(CodeEditor::SCI_POSITIONAFTER, match.end);
    }
}

std::string FindBar::replacementFor(ByteRange match) const
{
    const std::string typed = m_replace->text().toStdString();
    std::string text;
    for (std::size_t i = 0; i < typed.size(); ++i) {
        if (!m_pattern->isChecked() || typed[i] != '\\' || i + 1 == typed.size()) {
            text += typed[i];
        } else if (const char code = typed[++i]; code == '0') {
            text += m_editor->bytes(match);
        } else if (code >= '1' && code <= '9') {
            std::string group(m_editor->send(CodeEditor::SCI_GETTAG, code - '0'), '\0');
            m_editor->SendScintilla(CodeEditor::SCI_GETTAG, code - '0', static_cast<void*>(group.data()));
            text += group;
        } else {
            text += code == 'n' ? std::string(m_editor->lineEnd()) : std::string(1, code == 't' ? '\t' : code);
        }
    }
    return text;
}

const std::vector<ByteRange>& FindBar::matches()
{
    if (m_matches)
        return *m_matches;
    clearHighlights();
    m_matches.emplace();
    search([this](ByteRange match) {
        m_matches->push_back(match);
        if (!isHidden() && m_matches->size() <= maxHighlights)
            m_editor->send(CodeEditor::SCI_INDICATORFILLRANGE, match.start, static_cast<long>(match.size()));
    });
    return *m_matches;
}

void FindBar::clearHighlights()
{
    m_matches.reset();
    m_editor->send(CodeEditor::SCI_SETINDICATORCURRENT, MatchIndicator);
    m_editor->send(CodeEditor::SCI_INDICATORCLEARRANGE, 0, static_cast<long>(m_editor->length()));
}

void FindBar::refresh()
{
    m_refreshTimer.stop();
    if (!m_editor || isHidden())
        return;
    const std::vector<ByteRange>& all = matches();
    const std::size_t count = all.size();
    const auto selected = std::ranges::find(all, m_editor->selection());
    setTextColour(m_status, count > 0 ? Colour::Muted : Colour::Error);
    m_status->setText(m_find->text().isEmpty() ? QString()
                      : count == 0             ? tr("No matches")
                      : selected != all.end()  ? tr("%L1 of %L2").arg(selected - all.begin() + 1).arg(count)
                                               : tr("%L1 found").arg(count));
}

void FindBar::selectFrom(std::size_t offset, int direction)
{
    if (const std::vector<ByteRange>& all = matches(); !all.empty()) {
        const std::size_t next = std::ranges::lower_bound(all, offset, {}, &ByteRange::start) - all.begin();
        m_editor->select(all[(direction > 0 ? next : next + all.size() - 1) % all.size()]);
    }
    refresh();
}

void FindBar::restart()
{
    if (m_editor->selection() != m_afterTyping)
        m_beforeTyping = m_editor->selection();
    m_matches.reset();
    if (matches().empty())
        m_editor->select(m_beforeTyping);
    selectFrom(m_beforeTyping.start, 1);
    m_afterTyping = m_editor->selection();
}

void FindBar::step(int direction)
{
    if (!m_editor || !m_find || m_find->text().isEmpty())
        return start(false);
    const ByteRange selection = m_editor->selection();
    selectFrom(direction > 0 ? std::max(selection.end, selection.start + 1) : selection.start, direction);
}

void FindBar::replaceCurrent()
{
    const ByteRange selection = m_editor->selection();
    std::optional<std::string> text;
    search([&](ByteRange match) {
        if (match == selection)
            text = replacementFor(match);
    });
    if (text)
        m_editor->splice({{selection, *text}});
    selectFrom(selection.start + (text ? text->size() + (selection.size() == 0 ? 1 : 0) : 0), 1);
}

void FindBar::replaceEvery()
{
    std::vector<CodeEditor::Splice> splices;
    search([&](ByteRange match) { splices.push_back({match, replacementFor(match)}); });
    const std::size_t count = splices.size();
    m_editor->splice(std::move(splices));
    refresh();
    setTextColour(m_status, Colour::Muted);
    m_status->setText(tr("%L1 replaced").arg(count));
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QWidget::keyPressEvent(event);
    else if (event->modifiers().testFlag(Qt::ControlModifier) && !m_replace->isHidden())
        replaceEvery();
    else if (focusWidget() == m_replace)
        replaceCurrent();
    else
        step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
}

} // namespace clyde
