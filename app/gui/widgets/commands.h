#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>

class QAction;
class QObject;
class QToolButton;
class QWidget;

namespace clyde {

struct CommandSpec {
    QString name; ///< its action's object name
    QString icon; ///< may be empty
    QString text;
    QKeySequence keys; ///< they work in floating panels too, and show in its tool tip
    QString tip;
};

/// A place for commands in a menu or a tool bar: before the action `end`, or else last.
struct ActionGroup {
    QWidget* bar;
    QAction* end = nullptr;

    /// The bar owns the action, which calls `act` while `receiver` lives.
    QAction* add(const CommandSpec& command, const QObject* receiver, const std::function<void()>& act) const;
    void add(QAction* action) const;
};

QToolButton* makeCommandButton(QAction* action);
/// With an empty menu, to fill.
QToolButton* makeExportButton(const QString& tip);

/// Asks without blocking. Each filter ends like "(*.csv)", and gives its suffix to a name that has none.
void askForSavePath(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters,
                    const std::function<void(const QString&)>& save);

} // namespace clyde
