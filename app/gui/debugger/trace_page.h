#pragma once

#include <QWidget>

#include <functional>

class QStackedLayout;

namespace clyde {

class Debugger;
class EmptyState;

/// A dock's contents. It builds its panel when that is first needed, and until then says what to do.
class TracePage : public QWidget {
    Q_OBJECT

public:
    struct Recipe {
        QString hint;
        std::function<bool()> hasContent;
        std::function<QWidget*()> make;
        bool worksWhenStale = false;
    };

    TracePage(Debugger& debugger, Recipe recipe);

    QSize minimumSizeHint() const override { return {120, 60}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Debugger& m_debugger;
    Recipe m_recipe;
    QStackedLayout* m_pages = nullptr;
    EmptyState* m_empty = nullptr;
    QWidget* m_panel = nullptr;
};

} // namespace clyde
