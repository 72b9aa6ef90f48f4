#pragma once

#include "plan/report.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QToolButton;

namespace clyde {

/// What kernels printed. It shows a bounded part, and says when that is not all.
class OutputPanel : public QWidget {
    Q_OBJECT

public:
    static constexpr int maxLines = 10'000;
    /// Longer lines are folded, since laying out one huge line would stall the window.
    static constexpr int maxLineLength = 1'000;

    explicit OutputPanel(QWidget* parent = nullptr);

    /// The newest run, finished or not; or null.
    void setReport(ReportPointer report);
    void setStale(bool stale);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill();
    void updateNote();

    ReportPointer m_report;
    bool m_isFilled = true;
    bool m_isStale = false;
    std::size_t m_bytesShown = 0;
    QPlainTextEdit* m_text;
    QLabel* m_note;
    QToolButton* m_copy;
    QWidget* m_empty;
};

} // namespace clyde
