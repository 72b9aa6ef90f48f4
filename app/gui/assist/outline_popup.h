#pragma once

#include "gui/theme/filter_popup.h"
#include "protocol/language_messages.h"

namespace clyde {

/// A file's kernels, functions, types and macros, to search and jump to.
class OutlinePopup : public FilterPopup {
    Q_OBJECT

public:
    /// Opens over the top of `editor`, on the symbol that holds `line`.
    OutlinePopup(std::vector<Symbol> symbols, int line, QWidget* editor);

signals:
    void chosen(const clyde::SourceLocation& location);

private:
    void fill(const QString& filter) override;
    void pick(const QTreeWidgetItem& row) override;

    std::vector<Symbol> m_symbols;
    int m_line;
};

} // namespace clyde
