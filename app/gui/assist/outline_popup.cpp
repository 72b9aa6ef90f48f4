#include "gui/assist/outline_popup.h"

#include "gui/theme/theme.h"

#include <QLineEdit>
#include <QTreeWidget>

namespace clyde {
namespace {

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
    QList<QTreeWidgetItem*> items;
    qsizetype current = 0;
    for (std::size_t i = 0; i < m_symbols.size(); ++i) {
        const Symbol& symbol = m_symbols[i];
        const QString name = QString::fromStdString(symbol.name);
        if (!name.contains(filter, Qt::CaseInsensitive))
            continue;
        if (filter.isEmpty() ? symbol.location.line <= m_line : name == filter)
            current = items.size();
        auto* item = new QTreeWidgetItem({name, kindName(symbol.kind), QString::fromStdString(symbol.detail)});
        item->setData(0, Qt::UserRole, static_cast<int>(i));
        item->setForeground(1, colour(symbol.kind == SymbolKind::Kernel ? Colour::Accent : Colour::Muted));
        item->setForeground(2, colour(Colour::Muted));
        items << item;
    }
    list().addTopLevelItems(items);
    list().setCurrentItem(items.value(current));
}

void OutlinePopup::pick(const QTreeWidgetItem& row)
{
    emit chosen(m_symbols[row.data(0, Qt::UserRole).toUInt()].location);
}

} // namespace clyde
