#include "gui/editor/recovery.h"

#include "base/hash.h"
#include "gui/editor/document.h"
#include "system/file_system.h"
#include "system/files.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include <filesystem>
#include <optional>
#include <utility>

namespace clyde {
namespace {

constexpr std::size_t checksumDigits = 32;

/// The checksum of the rest; the disk hash and a line feed; the path and a NUL; the text.
std::string encode(const Recovery::Unsaved& unsaved)
{
    const std::string body = unsaved.diskHash + '\n' + unsaved.path + '\0' + unsaved.text;
    return hashHex(body) + body;
}

std::optional<Recovery::Unsaved> decode(std::string_view bytes)
{
    if (bytes.size() < checksumDigits || hashHex(bytes.substr(checksumDigits)) != bytes.substr(0, checksumDigits))
        return {};
    bytes.remove_prefix(checksumDigits);
    const std::size_t path = bytes.find('\n') + 1;
    const std::size_t text = bytes.find('\0') + 1;
    return Recovery::Unsaved{std::string(bytes.substr(path, text - path - 1)), std::string(bytes.substr(0, path - 1)),
                             std::string(bytes.substr(text))};
}

} // namespace

class Recovery::LockedFolder {
public:
    explicit LockedFolder(const QString& path) : m_directory(path), m_lock(lockFolder(path.toStdString())) {}

    bool isLocked() const { return m_lock != nullptr; }
    QDir directory() const { return m_directory.path(); }
    std::string pathOf(const std::string& name) const { return resolvePath(m_directory.path().toStdString(), name); }

private:
    QDir m_directory;
    std::shared_ptr<void> m_lock;
};

Recovery::Recovery(std::function<std::vector<Document*>()> documents, QObject* parent)
    : QObject(parent), m_documents(std::move(documents))
{
    m_writer.setMaxThreadCount(1);
    m_timer.setSingleShot(true);
    m_timer.setInterval(500);
    connect(&m_timer, &QTimer::timeout, this, &Recovery::copyDocuments);
    m_retry.setInterval(std::chrono::seconds(2));
    connect(&m_retry, &QTimer::timeout, this, &Recovery::schedule);
    connect(this, &Recovery::failureChanged, this,
            [this](const QString& failure) { failure.isEmpty() ? m_retry.stop() : m_retry.start(); });
}

Recovery::~Recovery()
{
    m_writer.waitForDone();
}

QString Recovery::folder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

void Recovery::schedule()
{
    if (!m_timer.isActive())
        m_timer.start();
}

void Recovery::flush()
{
    if (m_timer.isActive())
        copyDocuments();
    m_writer.waitForDone();
}

void Recovery::clear()
{
    m_timer.stop();
    m_retry.stop();
    m_writer.waitForDone();
    store({});
}

void Recovery::copyDocuments()
{
    m_timer.stop();
    std::vector<Unsaved> texts;
    for (const Document* document : m_documents())
        if (document->isModified())
            texts.push_back({document->path(), document->diskHash(), document->text()});
    m_writer.clear();
    m_writer.start([this, texts = std::move(texts)] { store(texts); });
}

void Recovery::store(const std::vector<Unsaved>& texts)
{
    const Result<> outcome = writeCopies(texts);
    if (outcome)
        for (const auto& orphan : std::exchange(m_adopted, {}))
            orphan->directory().removeRecursively();
    // The cause alone: the name of a copy means nothing to the user.
    const QString failure = outcome ? QString() : QString::fromStdString(outcome.error().message).section(": ", -1);
    if (std::exchange(m_failure, failure) != failure)
        emit failureChanged(failure);
}

Result<> Recovery::writeCopies(const std::vector<Unsaved>& texts)
{
    if (texts.empty()) {
        if (m_folder)
            m_folder->directory().removeRecursively();
        m_folder.reset();
        m_checksums.clear();
        return {};
    }
    if (!m_folder || !m_folder->directory().exists()) {
        const QString path = folder() + '/' + QUuid::createUuid().toString(QUuid::Id128);
        std::error_code error;
        std::filesystem::create_directories(path.toStdString(), error);
        if (!error)
            std::filesystem::permissions(path.toStdString(), std::filesystem::perms::owner_all, error);
        if (error)
            return fail("{}", error.message());
        m_folder = std::make_unique<LockedFolder>(path);
        m_checksums.clear();
    }

    std::map<std::string, std::string> older = std::exchange(m_checksums, {});
    Result<> outcome;
    for (const Unsaved& unsaved : texts) {
        const std::string name = hashHex(unsaved.path) + ".unsaved";
        const std::string bytes = encode(unsaved);
        const std::string checksum = bytes.substr(0, checksumDigits);
        const Result<> written = older[name] == checksum ? Result<>() : writeFile(m_folder->pathOf(name), bytes);
        m_checksums[name] = written ? checksum : "";
        older.erase(name);
        if (!written)
            outcome = written;
    }
    for (const auto& [name, checksum] : older)
        unlink(m_folder->pathOf(name).c_str());
    return outcome;
}

QStringList Recovery::adopt(const std::function<void(const Unsaved&)>& restore)
{
    const QStringList copies{"*.unsaved"};
    QStringList damaged;
    for (const QFileInfo& entry : QDir(folder()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        // An empty folder may be one that a living instance is about to lock.
        if (QDir(entry.filePath()).entryList(copies).isEmpty())
            continue;
        auto orphan = std::make_unique<LockedFolder>(entry.filePath());
        if (!orphan->isLocked())
            continue;
        for (const QFileInfo& file : orphan->directory().entryInfoList(copies)) {
            if (const auto unsaved =
                    decode(readFile(file.filePath().toStdString(), 4 * maxTextFileSize).value_or(""))) {
                restore(*unsaved);
            } else {
                damaged << folder() + "/damaged-" + QUuid::createUuid().toString(QUuid::Id128).left(8) + ".txt";
                QFile::rename(file.filePath(), damaged.last());
            }
        }
        m_writer.waitForDone();
        m_adopted.push_back(std::move(orphan));
        copyDocuments();
        flush();
    }
    return damaged;
}

} // namespace clyde
