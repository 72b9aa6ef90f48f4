#pragma once

#include <initializer_list>
#include <variant>

class QLayout;
class QVBoxLayout;
class QWidget;

namespace clyde {

struct PagePart {
    std::variant<QWidget*, QLayout*> part;
    int stretch = 0;
};

/// Lays out a panel from top to bottom, with no margins or gaps.
QVBoxLayout* stackParts(QWidget* page, std::initializer_list<PagePart> parts);
/// Makes results that no longer hold look so.
void setFaded(QWidget& results, bool faded);
/// Makes Tab visit a page's widgets in the order of their tree, whenever each was made.
void orderTabs(const QWidget& page);

} // namespace clyde
