#pragma once

#include <QBoxLayout>
#include <QString>

namespace clyde {

/// Text for a table whose columns fit their contents, and have no grid to part them.
inline QString spacedCell(const std::string& text)
{
    return QString::fromStdString(text) + "   ";
}

/// A panel's last line, clear of its edges.
inline QLayout* footerWith(QWidget* label)
{
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(8, 2, 8, 2);
    footer->addWidget(label);
    return footer;
}

} // namespace clyde
