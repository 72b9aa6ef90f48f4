#pragma once

#include <QPushButton>

namespace clyde {

/// The button of a page's main action, filled with the accent colour.
class AccentButton : public QPushButton {
public:
    AccentButton(const QString& iconName, const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace clyde
