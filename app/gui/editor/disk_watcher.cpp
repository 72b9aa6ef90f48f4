#include "gui/editor/disk_watcher.h"

#include "gui/editor/document.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QPointer>
#include <QSet>

namespace clyde {

DiskWatcher::DiskWatcher(std::function<std::vector<Document*>()> documents, QObject* parent)
    : QObject(parent), m_documents(std::move(documents))
{
    // The pause lets the other program finish writing.
    m_pause.setSingleShot(true);
    m_pause.setInterval(150);
    connect(&m_pause, &QTimer::timeout, this, &DiskWatcher::check);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &DiskWatcher::refresh);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &DiskWatcher::refresh);
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, &DiskWatcher::refresh);
}

void DiskWatcher::refresh()
{
    if (!m_pause.isActive())
        m_pause.start();
}

void DiskWatcher::check()
{
    const std::vector<Document*> open = m_documents();
    // Folders are watched too, since a file's watch ends when the file is replaced.
    QSet<QString> wanted;
    for (const Document* document : open) {
        const QFileInfo file(QString::fromStdString(document->path()));
        for (const QString& path : {file.filePath(), file.path()})
            if (QFileInfo::exists(path))
                wanted << path;
    }
    for (const QString& path : m_watcher.files() + m_watcher.directories())
        if (!wanted.remove(path))
            m_watcher.removePath(path);
    for (const QString& path : std::as_const(wanted))
        m_watcher.addPath(path);

    for (const QPointer<Document>& document : std::vector<QPointer<Document>>(open.begin(), open.end()))
        if (document)
            document->checkDisk();
}

} // namespace clyde
