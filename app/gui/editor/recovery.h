#pragma once

#include "base/result.h"

#include <QThreadPool>
#include <QTimer>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clyde {

class Document;

/// Keeps a copy of unsaved text on disk. Each instance writes to a folder of its own, and holds a lock on it that the
/// system drops when the process dies.
class Recovery : public QObject {
    Q_OBJECT

public:
    struct Unsaved {
        std::string path;
        std::string diskHash;
        std::string text;
    };

    Recovery(std::function<std::vector<Document*>()> documents, QObject* parent);
    ~Recovery() override;

    static QString folder();

    /// Brings the copies up to date within half a second, off the GUI thread.
    void schedule();
    /// Writes what is due, and waits for it.
    void flush();
    /// Removes this instance's copies.
    void clear();
    /// Hands each text that a dead instance left to `restore`, and removes it once this instance has its own copy.
    /// Returns where damaged copies were set aside.
    QStringList adopt(const std::function<void(const Unsaved&)>& restore);

signals:
    /// Why copies cannot be written; empty once they can again. They are tried again every few seconds.
    void failureChanged(const QString& failure);

private:
    class LockedFolder;

    void copyDocuments();
    void store(const std::vector<Unsaved>& texts);
    Result<> writeCopies(const std::vector<Unsaved>& texts);

    std::function<std::vector<Document*>()> m_documents;
    QTimer m_timer;
    QTimer m_retry;
    QThreadPool m_writer;
    // The writer's thread alone uses these while it has work.
    std::unique_ptr<LockedFolder> m_folder;
    std::map<std::string, std::string> m_checksums;       ///< by file name
    std::vector<std::unique_ptr<LockedFolder>> m_adopted; ///< kept until this instance has its own copies
    QString m_failure;
};

} // namespace clyde
