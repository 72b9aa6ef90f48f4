#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <functional>
#include <vector>

namespace clyde {

class Document;

/// Has documents check their files when those change, and when the user comes back to the application.
class DiskWatcher : public QObject {
public:
    DiskWatcher(std::function<std::vector<Document*>()> documents, QObject* parent);

    /// Call when documents have come, gone or moved.
    void refresh();

private:
    void check();

    std::function<std::vector<Document*>()> m_documents;
    QFileSystemWatcher m_watcher;
    QTimer m_pause;
};

} // namespace clyde
