#pragma once

#include "base/result.h"
#include "diagnostics/diagnostic.h"

#include <QPointer>
#include <QWidget>

#include <functional>
#include <vector>

class QBoxLayout;
class QLabel;

namespace clyde {

/// A strip that tells something in plain text, and may offer choices, without stopping the user's work.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        QString label;
        std::function<void()> act; ///< runs after the bar has hidden
    };

    explicit NoticeBar(QWidget* parent = nullptr);

    void tell(Severity severity, const QString& text, const std::vector<Choice>& choices = {});
    void tell(const Error& error);
    /// Hides the bar if this is still what it says.
    void withdraw(const QString& told);
    /// Empty while hidden.
    QString text() const;
    /// Moves the keyboard to the first choice. It goes back after a choice, or after Escape, which dismisses the bar.
    void takeKeyboard();

protected:
    bool event(QEvent* event) override;

private:
    void dismiss();
    void showSeverity();

    Severity m_severity = Severity::Note;
    QLabel* m_icon;
    QLabel* m_label;
    QBoxLayout* m_choices;
    QWidget* m_dismiss;
    QPointer<QWidget> m_hadKeyboard;
};

} // namespace clyde
