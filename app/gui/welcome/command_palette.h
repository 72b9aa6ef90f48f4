#pragma once

#include "gui/theme/filter_popup.h"

#include <QAction>
#include <QPointer>

#include <vector>

class QMainWindow;

namespace clyde {

/// Every command of the window's menus, to find by typing.
class CommandPalette : public FilterPopup {
    Q_OBJECT

public:
    explicit CommandPalette(QMainWindow& window);

private:
    struct Command {
        QPointer<QAction> action;
        QString name;
        QString menu; ///< "File › Examples"
    };

    void collect(const QWidget& menu, const QString& path);
    void fill(const QString& filter) override;
    void pick(const QTreeWidgetItem& row) override;

    std::vector<Command> m_commands;
};

} // namespace clyde
