#pragma once

#include "protocol/language_messages.h"

#include <QFrame>

class QLineEdit;
class QTreeWidget;

namespace clyde {

/// A file's kernels, functions, types and macros, to search and jump to. It deletes itself on closing.
class OutlinePopup : public QFrame {
    Q_OBJECT

public:
    /// Opens over the top of `editor`, on the symbol that holds `line`.
    OutlinePopup(std::vector<Symbol> symbols, int line, QWidget* editor);

signals:
    void chosen(const clyde::SourceLocation& location);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fill(const QString& filter);
    void choose();

    std::vector<Symbol> m_symbols;
    int m_line;
    QLineEdit* m_filter;
    QTreeWidget* m_list;
};

} // namespace clyde
