#pragma once

#include "gui/debugger/frame_state.h"

#include <QWidget>

#include <set>

class QTreeWidget;
class QTreeWidgetItem;

namespace clyde {

class Debugger;

/// Watches, the variables in scope and what the line is about to read and write, beside the call stack.
class VariablesPanel : public QWidget {
    Q_OBJECT

public:
    explicit VariablesPanel(Debugger& debugger);

private:
    QWidget* makeWatchField();
    void takeFrameState();
    void showVariables();
    void showStack();
    void addValues(QTreeWidgetItem& parent, const std::string& path, const std::vector<TracedValue>& values,
                   const std::vector<TracedValue>* before);
    /// `earlier` is absent if there is no state to compare with, and null if that state lacks the value.
    void addValue(QTreeWidgetItem& parent, const std::string& path, const TracedValue& value,
                  std::optional<const TracedValue*> earlier);
    bool makeFoldable(QTreeWidgetItem& item, const QString& key);
    void addWatches();
    void addAccesses();
    void setExpanded(const QTreeWidgetItem* item, bool expanded);

    Debugger& m_debugger;
    FrameStatePointer m_frameState;
    FrameStatePointer m_before; ///< the one on show before, if it was in the same call
    std::set<QString> m_expanded;
    QTreeWidget* m_variables;
    QTreeWidget* m_stack;
};

} // namespace clyde
