#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>

class QAction;
class QToolButton;
class QWidget;

namespace clyde {

/// An action whose keys work in floating panels too, and show in its tool tip. `iconName` may be empty.
QAction* makeCommand(QObject* owner, const QString& name, const QString& iconName, const QString& text,
                     const QKeySequence& keys = {});
QToolButton* makeCommandButton(QAction* action);
/// With an empty menu, to fill.
QToolButton* makeExportButton(const QString& tip);

/// Asks without blocking. Each filter ends like "(*.csv)", and gives its suffix to a name that has none.
void askForSavePath(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters,
                    const std::function<void(const QString&)>& save);

} // namespace clyde
