#include "bench/history.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/units.h"

#include <QDataStream>
#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

namespace clyde {
namespace {

constexpr std::string_view historyFormat = "Clyde history 1\n";
constexpr int lockPatienceMs = 5000;

/// Calls `visit` with each stored field but the files.
template <typename Entry, typename Visit>
void forEachStoredField(Entry& entry, Visit visit)
{
    std::apply([&visit](auto&... fields) { (visit(fields), ...); },
               std::tie(entry.kind, entry.when, entry.device, entry.variant, entry.settings, entry.status,
                        entry.time.median, entry.time.low, entry.time.high, entry.time.count, entry.timerResolutionNs));
}

template <typename Field>
using Stored = std::conditional_t<std::is_same_v<Field, std::string>, QByteArray,
                                  std::conditional_t<std::is_floating_point_v<Field>, double, qint64>>;

/// The format's name, a hash of the rest, and the fields.
std::string serialise(const HistoryEntry& entry)
{
    QByteArray body;
    QDataStream stream(&body, QIODevice::WriteOnly);
    stream.setVersion(QDataStream::Qt_6_0);
    const auto write = [&stream]<typename Field>(const Field& field) {
        if constexpr (std::is_same_v<Field, std::string>)
            stream << QByteArray::fromStdString(field);
        else
            stream << static_cast<Stored<Field>>(field);
    };
    forEachStoredField(entry, write);
    for (const SourceFile& file : entry.files) {
        write(file.path);
        write(file.text);
    }
    const std::string bytes = body.toStdString();
    return std::string(historyFormat) + hashHex(bytes) + bytes;
}

std::optional<HistoryEntry> deserialise(std::string_view bytes)
{
    const std::size_t start = historyFormat.size() + hashHex({}).size();
    if (bytes.size() < start || !bytes.starts_with(std::string(historyFormat) + hashHex(bytes.substr(start))))
        return std::nullopt;
    QDataStream stream(QByteArray(bytes.data() + start, qsizetype(bytes.size() - start)));
    stream.setVersion(QDataStream::Qt_6_0);
    const auto read = [&stream]<typename Field>(Field& field) {
        Stored<Field> stored{};
        stream >> stored;
        if constexpr (std::is_same_v<Field, std::string>)
            field = stored.toStdString();
        else
            field = static_cast<Field>(stored);
    };
    HistoryEntry entry;
    forEachStoredField(entry, read);
    while (!stream.atEnd()) {
        read(entry.files.emplace_back().path);
        read(entry.files.back().text);
    }
    return entry;
}

bool repeatsRun(const HistoryEntry& a, const HistoryEntry& b)
{
    const auto essence = [](const HistoryEntry& entry) {
        return std::tie(entry.kind, entry.device, entry.variant, entry.settings, entry.files);
    };
    return a.kind == HistoryEntry::Kind::Run && essence(a) == essence(b);
}

} // namespace

History::History(const std::string& experimentPath)
    : m_folder(fmt::format("{}/clyde/history/{}",
                           QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString(),
                           hashHex(experimentPath)))
{
}

std::string History::pathOf(std::uint64_t number) const
{
    return fmt::format("{}/{}.run", m_folder, number);
}

std::vector<std::uint64_t> History::numbers() const
{
    std::vector<std::uint64_t> found;
    for (const QString& name : QDir(QString::fromStdString(m_folder)).entryList({"*.run"}, QDir::Files, QDir::NoSort))
        found.push_back(name.section('.', 0, 0).toULongLong());
    std::ranges::sort(found);
    return found;
}

std::uint64_t History::pinnedNumber() const
{
    return QByteArray::fromStdString(readFile(m_folder + "/pinned").value_or("")).toULongLong();
}

Result<HistoryEntry> History::find(std::uint64_t number) const
{
    std::optional<HistoryEntry> entry = deserialise(readFile(pathOf(number)).value_or(""));
    if (!entry)
        return fail("this experiment's history has no run {}", number);
    entry->number = number;
    entry->isPinned = number == pinnedNumber();
    return std::move(*entry);
}

std::vector<HistoryEntry> History::entries() const
{
    std::vector<HistoryEntry> all;
    for (const std::uint64_t number : numbers())
        if (Result<HistoryEntry> entry = find(number))
            all.push_back(std::move(*entry));
    return all;
}

std::optional<HistoryEntry> History::pinned() const
{
    Result<HistoryEntry> entry = find(pinnedNumber());
    return entry ? std::optional(std::move(*entry)) : std::nullopt;
}

Result<std::uint64_t> History::add(HistoryEntry entry) const
{
    entry.when = QDateTime::currentSecsSinceEpoch();
    const std::string bytes = serialise(entry);
    if (bytes.size() > largestText)
        return fail("the history keeps no run whose text is over {}", formatBytes(largestText));
    const QString folder = QString::fromStdString(m_folder);
    QLockFile lock(folder + "/lock");
    if (!QDir().mkpath(folder) ||
        !QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner) ||
        !lock.tryLock(lockPatienceMs))
        return fail("cannot write the history in {}", m_folder);

    std::vector<std::uint64_t> kept = numbers();
    std::uint64_t number = kept.empty() ? 1 : kept.back() + 1;
    if (const Result<HistoryEntry> newest = find(number - 1); newest && !newest->isPinned && repeatsRun(entry, *newest))
        --number;
    else
        kept.push_back(number);
    CLYDE_TRY(writeFile(pathOf(number), bytes));
    const std::size_t excess = kept.size() - std::min(kept.size(), capacity);
    std::erase(kept, pinnedNumber());
    for (std::size_t index = 0; index < excess; ++index)
        QFile::remove(QString::fromStdString(pathOf(kept[index])));
    return number;
}

Result<> History::pin(std::uint64_t number) const
{
    if (number == 0 && pinnedNumber() == 0)
        return {};
    if (number != 0 && CLYDE_TRY(find(number)).time.count == 0)
        return fail("run {} has no time to compare with", number);
    return writeFile(m_folder + "/pinned", std::to_string(number));
}

Result<std::vector<std::string>> History::restore(std::uint64_t number) const
{
    const HistoryEntry wanted = CLYDE_TRY(find(number));
    HistoryEntry present{.kind = HistoryEntry::Kind::BeforeRestore};
    std::vector<SourceFile> changes;
    for (const SourceFile& file : wanted.files) {
        const bool exists = QFile::exists(QString::fromStdString(file.path));
        const std::string bytes = exists ? CLYDE_TRY(readFile(file.path)) : "";
        const std::string_view text = withoutBom(bytes);
        if (exists)
            present.files.push_back({file.path, std::string(text)});
        if (!exists || text != file.text)
            changes.push_back({file.path, bytes.substr(0, bytes.size() - text.size()) + file.text});
    }
    if (!changes.empty())
        CLYDE_TRY(add(std::move(present)));
    std::vector<std::string> paths;
    for (const SourceFile& file : changes) {
        CLYDE_TRY(writeFile(file.path, file.text));
        paths.push_back(file.path);
    }
    return paths;
}

} // namespace clyde
