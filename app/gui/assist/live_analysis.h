#pragma once

#include "engine/engine.h"
#include "gui/assist/subject.h"
#include "protocol/language_messages.h"

#include <QTimer>

namespace clyde {

class Document;
class EditorArea;

/// Has clang check the text as it is typed, and dims the branches that the preprocessor skips.
/// It has an engine of its own, so no build or kernel holds it up.
class LiveAnalysis : public QObject {
    Q_OBJECT

public:
    LiveAnalysis(EditorArea& editors, SubjectSource subject, QObject* parent = nullptr);

    /// Call when the subject may have changed other than by typing.
    void refresh();
    /// The least pause in typing that starts a check. Text that is slow to check waits longer.
    void setPause(std::chrono::milliseconds pause) { m_pause = pause; }
    Engine& engine() { return m_engine; }

signals:
    /// About the present text, after source was typed in.
    void diagnosed(const clyde::Diagnostics& diagnostics);

private:
    void start();
    void present(Analysis analysis);
    void dim(const Document* document) const;

    EditorArea& m_editors;
    SubjectSource m_subject;
    Engine m_engine;
    QTimer m_timer;
    std::chrono::milliseconds m_pause{40};
    std::chrono::milliseconds m_cost{0}; ///< of the last check
    std::uint64_t m_changes = 0;
    bool m_sourceWasTyped = false;
    bool m_isWarm = false;
    std::vector<LineRange> m_inactive;
};

} // namespace clyde
