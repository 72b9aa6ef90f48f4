#include "gui/forms/text_field.h"

#include "gui/forms/controls.h"
#include "gui/theme/icons.h"

#include <QAction>
#include <QKeyEvent>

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
}

void TextField::keyPressEvent(QKeyEvent* event)
{
    // The panel passes these to the experiment's own undo stack.
    if (event->matches(QKeySequence::Undo) || event->matches(QKeySequence::Redo))
        event->ignore();
    else
        QLineEdit::keyPressEvent(event);
}

void TextField::focusOutEvent(QFocusEvent* event)
{
    QLineEdit::focusOutEvent(event);
    if (event->reason() == Qt::PopupFocusReason || event->reason() == Qt::ActiveWindowFocusReason)
        return;
    m_gesture.clear();
    refresh();
    setCursorPosition(0);
}

} // namespace clyde
