#pragma once

#include <QPlainTextEdit>
#include <QTimer>

#include <string>

namespace clyde {

/// A unified diff, in colour. A long one arrives a little at a time, and a very long one is cut.
class DiffText : public QPlainTextEdit {
    Q_OBJECT

public:
    DiffText();

    /// `absence` stands in for an empty diff.
    void setDiff(const std::string& diff, const QString& absence);

private:
    void addLines();

    QStringList m_waiting;
    QTimer m_adding;
};

} // namespace clyde
