#pragma once

#include "gui/debugger/moment.h"

#include <QWidget>

#include <set>

class QTreeWidget;
class QTreeWidgetItem;

namespace clyde {

class Debugger;

/// The variables in scope and what the line is about to read and write, beside the call stack.
class VariablesPanel : public QWidget {
    Q_OBJECT

public:
    explicit VariablesPanel(Debugger& debugger);

private:
    void takeMoment();
    void showVariables();
    void showStack();
    void addValues(QTreeWidgetItem& parent, const std::string& path, const std::vector<TracedValue>& values,
                   const std::vector<TracedValue>* before);
    void addAccesses();
    void setExpanded(const QTreeWidgetItem* item, bool expanded);

    Debugger& m_debugger;
    MomentPointer m_moment;
    MomentPointer m_before; ///< the one on show before, if it was in the same call
    std::set<QString> m_expanded;
    QString m_currentPath;
    QTreeWidget* m_variables;
    QTreeWidget* m_stack;
};

} // namespace clyde
