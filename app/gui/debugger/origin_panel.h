#pragma once

#include <QWidget>

class QLabel;
class QPushButton;
class QTabBar;

namespace clyde {

class Debugger;
class RowsTable;

/// Where a value came from: the chain so far, the write that is chosen in it, and the reads that lead further back.
class OriginPanel : public QWidget {
    Q_OBJECT

public:
    explicit OriginPanel(Debugger& debugger);

private:
    void refresh();
    void showReads();
    void follow(const QModelIndex& read);

    Debugger& m_debugger;
    QTabBar* m_chain;
    QLabel* m_answer;
    QLabel* m_code;
    QLabel* m_end;
    QPushButton* m_show;
    RowsTable* m_reads;
};

} // namespace clyde
