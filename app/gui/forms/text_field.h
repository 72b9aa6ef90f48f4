#pragma once

#include "gui/forms/experiment_form.h"

#include <QLabel>
#include <QLineEdit>

namespace clyde {

/// How a control reads its value from the experiment, and writes it back.
struct FieldBinding {
    std::function<std::string(const ExperimentDocument&)> read;
    std::function<Result<>(ExperimentDocument&, const std::string& text)> write;
    std::function<TomlPath(const ExperimentDocument&)> path; ///< whose errors the control shows; optional
};

using PathFinder = std::function<TomlPath(const ExperimentDocument&)>;
using Notation = std::function<std::string(std::string_view typed)>;

/// Binds to one item. An empty notation removes it.
FieldBinding bindItem(const PathFinder& path, Notation notation);
FieldBinding bindItem(const TomlPath& path, Notation notation);
/// "= n / 2" stands for { expr = "n / 2" }.
FieldBinding bindDefine(const PathFinder& path);

/// A line of text that is in the experiment from the first key, so that Run never uses an older value.
/// All that is typed in one visit is one undo step. Text that does not fit is shown whole below it meanwhile.
class TextField : public QLineEdit {
    Q_OBJECT

public:
    TextField(ExperimentForm& form, const QString& name, FieldBinding binding, const QString& placeholder = {});

    /// Puts a button in the field.
    QAction* addBrowseButton(const std::function<void()>& browse);

    QSize sizeHint() const override { return {60, QLineEdit::sizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void commit();
    void refresh();
    void showWholeText();

    ExperimentForm& m_form;
    FieldBinding m_binding;
    QString m_gesture; ///< of this visit
    QString m_lastGesture;
    QAction* m_errorMark = nullptr;
    QLabel* m_wholeText = nullptr;
};

} // namespace clyde
