#pragma once

#include "protocol/language_messages.h"

#include <QTimer>

namespace clyde {

class Document;
class EditorArea;
class WorkbenchContext;

/// Has clang check the text as it is typed, and dims the branches that the preprocessor skips.
class LiveAnalysis : public QObject {
    Q_OBJECT

public:
    LiveAnalysis(EditorArea& editors, WorkbenchContext& context, QObject* parent = nullptr);

    /// The least pause in typing that starts a check. Text that is slow to check waits longer.
    void setPause(std::chrono::milliseconds pause) { m_pause = pause; }

signals:
    /// About the present text, after source was typed in.
    void diagnosed(const clyde::Diagnostics& diagnostics);

private:
    void refresh();
    void start();
    void present(Analysis analysis);
    void dim(const Document* document) const;

    EditorArea& m_editors;
    WorkbenchContext& m_context;
    QTimer m_timer;
    std::chrono::milliseconds m_pause{40};
    std::chrono::milliseconds m_cost{0}; ///< of the last check
    std::uint64_t m_changes = 0;
    bool m_sourceWasTyped = false;
    bool m_isWarm = false;
    std::vector<LineRange> m_inactive;
};

} // namespace clyde
