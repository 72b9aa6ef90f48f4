#include "gui/assist/outline_popup.h"

#include "gui/theme/theme.h"

#include <QLineEdit>
#include <QTreeWidget>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t maxOutlineRows = 1000;

QString kindName(SymbolKind kind)
{
    switch (kind) {
    case SymbolKind::Kernel:
        return QObject::tr("kernel");
    case SymbolKind::Function:
        return QObject::tr("function");
    case SymbolKind::Type:
        return QObject::tr("type");
    case SymbolKind::Macro:
        return QObject::tr("macro");
    default:
        return QObject::tr("variable");
    }
}

} // namespace

OutlinePopup::OutlinePopup(std::vector<Symbol> symbols, int line, QWidget* editor)
    : FilterPopup(editor, tr("Symbol name"), tr("Outline")), m_symbols(std::move(symbols)), m_line(line)
{
    field().setPlaceholderText(m_symbols.empty() ? tr("This file declares nothing yet")
                                                 : tr("Go to a kernel, function, type or macro"));
    list().setFont(monospaceFont());
    popUp(300);
}

void OutlinePopup::fill(const QString& filter)
{
    std::vector<std::size_t> found;
    std::size_t current = 0;
    for (std::size_t i = 0; i < m_symbols.size(); ++i) {
        const QString name = QString::fromStdString(m_symbols[i].name);
        if (!name.contains(filter, Qt::CaseInsensitive))
            continue;
        if (filter.isEmpty() ? m_symbols[i].location.line <= m_line : name == filter)
            current = found.size();
        found.push_back(i);
    }
    const std::size_t end = std::min(found.size(), std::max(current + maxOutlineRows / 2, maxOutlineRows));
    const std::size_t first = end - std::min(end, maxOutlineRows);
    QList<QTreeWidgetItem*> items;
    for (std::size_t row = first; row < end; ++row) {
        const Symbol& symbol = m_symbols[found[row]];
        const QString name = QString::fromStdString(symbol.name);
        auto* item = new QTreeWidgetItem({name, kindName(symbol.kind), QString::fromStdString(symbol.detail)});
        item->setData(0, Qt::UserRole, static_cast<int>(found[row]));
        item->setForeground(1, colour(symbol.kind == SymbolKind::Kernel ? Colour::Accent : Colour::Muted));
        item->setForeground(2, colour(Colour::Muted));
        items << item;
    }
    list().addTopLevelItems(items);
    list().setCurrentItem(items.value(static_cast<qsizetype>(current - first)));
}

void OutlinePopup::pick(const QTreeWidgetItem& row)
{
    emit chosen(m_symbols[row.data(0, Qt::UserRole).toUInt()].location);
}

} // namespace clyde
