#pragma once

#include "diagnostics/diagnostic.h"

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
    /// Empty while hidden.
    QString text() const;

private:
    void showSeverity();

    Severity m_severity = Severity::Note;
    QLabel* m_icon;
    QLabel* m_label;
    QBoxLayout* m_choices;
};

} // namespace clyde
