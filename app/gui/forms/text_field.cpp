#include "gui/forms/text_field.h"

#include "gui/forms/controls.h"
#include "gui/theme/icons.h"

#include <QAction>
#include <QKeyEvent>

#include "base/text.h"
#include "gui/theme/theme.h"
#include <limits>

namespace clyde {
namespace {

constexpr int longestWithoutTip = 10;

} // namespace

FieldBinding bindItem(const PathFinder& path, Notation notation)
{
    return {[path](const ExperimentDocument& document) { return document.typedText(path(document)); },
            [path, notation = std::move(notation)](ExperimentDocument& document, const std::string& text) {
                return document.setOrRemove(path(document), notation(text));
            },
            path};
}

FieldBinding bindItem(const TomlPath& path, Notation notation)
{
    return bindItem([path](const ExperimentDocument&) { return path; }, std::move(notation));
}

FieldBinding bindDefine(const PathFinder& path)
{
    FieldBinding binding = bindItem(path, [](std::string_view typed) {
        typed = trimmed(typed);
        return typed.starts_with('=') ? tomlTable({{"expr", tomlString(trimmed(typed.substr(1)))}})
                                      : tomlExpression(typed);
    });
    binding.read = [path](const ExperimentDocument& document) {
        return document.find(path(document) / "expr") ? "= " + document.plainText(path(document) / "expr")
                                                      : document.typedText(path(document));
    };
    return binding;
}

TextField::TextField(ExperimentForm& form, const QString& name, FieldBinding binding, const QString& placeholder)
    : m_form(form), m_binding(std::move(binding))
{
    setAccessibleName(name);
    setPlaceholderText(placeholder);
    setMaxLength(std::numeric_limits<int>::max());
    setMinimumWidth(44);
    setAcceptDrops(false);
    connect(this, &QLineEdit::textEdited, this, &TextField::commit);
    connect(this, &QLineEdit::returnPressed, this, [this] {
        m_gesture.clear();
        refresh();
    });
    connect(&form, &ExperimentForm::changed, this, &TextField::refresh);
    refresh();
}

QAction* TextField::addBrowseButton(const std::function<void()>& browse)
{
    QAction* action = addAction(icon("folder"), TrailingPosition);
    action->setText(tr("Browse"));
    action->setShortcut(Qt::ALT | Qt::Key_Down);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setToolTip(tr("Browse (Alt+Down)"));
    connect(action, &QAction::triggered, this, browse);
    return action;
}

void TextField::showWholeText()
{
    constexpr int longestShown = 2000;
    const bool isCut = hasFocus() && fontMetrics().horizontalAdvance(text().left(longestShown) + "mm") > width();
    if (isCut && !m_wholeText) {
        m_wholeText = makeNote({}, Colour::Text);
        m_wholeText->setParent(this, Qt::ToolTip | Qt::WindowTransparentForInput);
        m_wholeText->setObjectName("wholeText");
        m_wholeText->setFrameShape(QFrame::StyledPanel);
        m_wholeText->setMargin(4);
        setBackgroundColour(m_wholeText, Colour::NoteBackground);
    }
    if (isCut) {
        m_wholeText->setText(text().left(longestShown));
        const int room =
            std::min(fontMetrics().horizontalAdvance(m_wholeText->text()) + 16, 28 * fontMetrics().height());
        const QPoint below = mapToGlobal(rect().bottomLeft()) + QPoint(0, 2);
        m_wholeText->setGeometry(std::min(below.x(), window()->geometry().right() - room), below.y(), room,
                                 m_wholeText->heightForWidth(room));
    }
    if (m_wholeText)
        m_wholeText->setVisible(isCut);
}

void TextField::commit()
{
    // The correction of a mistake goes on with its gesture, so that the mistake leaves no trace either.
    const bool corrects = m_errorMark && m_errorMark->isVisible() && m_form.isDueTo(m_lastGesture);
    if (m_gesture.isEmpty())
        m_gesture = m_lastGesture = corrects ? m_lastGesture : ExperimentForm::newGesture();
    m_form.edit([this](ExperimentDocument& document) { return m_binding.write(document, text().toStdString()); },
                m_gesture);
}

void TextField::refresh()
{
    const QString value = QString::fromStdString(m_binding.read(m_form.document()));
    if (!m_form.isDueTo(m_gesture) && value != text()) {
        m_gesture.clear();
        setText(value);
        if (!hasFocus())
            setCursorPosition(0);
    }
    const Diagnostic* problem = m_binding.path ? m_form.problemAt(m_binding.path(m_form.document())) : nullptr;
    if (problem && !m_errorMark)
        m_errorMark = addAction(icon("error"), TrailingPosition);
    const QString message = problem ? QString::fromStdString(problem->message) : QString();
    if (m_errorMark) {
        m_errorMark->setVisible(problem != nullptr);
        m_errorMark->setToolTip(plainTip(message));
    }
    setAccessibleDescription(message);
    const Key* key = m_binding.path ? keyAt(m_binding.path(m_form.document())) : nullptr;
    const QString meaning = key && key->name != "args" ? QString::fromStdString(key->plainMeaning()) : QString();
    setToolTip(plainTip(text().size() > longestWithoutTip ? text() : meaning));
    showWholeText();
}

bool TextField::event(QEvent* event)
{
    // X11 has Ctrl+U clear a line, but here it is Tune.
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->matches(QKeySequence::DeleteCompleteLine))
        return false;
    return QLineEdit::event(event);
}

void TextField::keyPressEvent(QKeyEvent* event)
{
    // The panel passes these to the experiment's own undo stack.
    if (event->matches(QKeySequence::Undo) || event->matches(QKeySequence::Redo))
        event->ignore();
    else
        QLineEdit::keyPressEvent(event);
}

void TextField::focusInEvent(QFocusEvent* event)
{
    QLineEdit::focusInEvent(event);
    showWholeText();
}

void TextField::focusOutEvent(QFocusEvent* event)
{
    QLineEdit::focusOutEvent(event);
    if (m_wholeText)
        m_wholeText->hide();
    if (event->reason() == Qt::PopupFocusReason || event->reason() == Qt::ActiveWindowFocusReason)
        return;
    m_gesture.clear();
    refresh();
    setCursorPosition(0);
}

} // namespace clyde
