#include "gui/views/fetch_page.h"

#include "base/units.h"

namespace clyde {
namespace {

std::vector<Bytes> bytesShownOf(const BufferData& buffer, bool compares)
{
    std::vector<Bytes> parts{buffer.output ? buffer.output->stored : Bytes(), buffer.input->stored};
    if (compares)
        for (const NamedReference& reference : buffer.references)
            parts.push_back(reference.array->stored);
    return parts;
}

} // namespace

bool isTooFarToFetchUnasked(const Array& array)
{
    constexpr std::uint64_t mostBytes = 16 << 20;
    return array.stored.source() != nullptr && array.stored.size() > mostBytes;
}

FetchPage::FetchPage() : EmptyState({}, {}, {})
{
    connect(&m_fetcher, &DataFetcher::progressed, this, [this](double fraction) {
        describe(fraction);
        emit hasNews();
    });
    connect(&m_fetcher, &DataFetcher::finished, this, [this] {
        describe(1);
        m_fetcher.failure() ? emit hasNews() : emit arrived();
    });
}

bool FetchPage::isHere(const BufferData& buffer, bool compares)
{
    return std::ranges::all_of(bytesShownOf(buffer, compares), &Bytes::isHere);
}

void FetchPage::fetch(const BufferData& buffer, bool compares)
{
    m_name = QString::fromStdString(buffer.name);
    if (m_fetcher.require(bytesShownOf(buffer, compares)))
        QMetaObject::invokeMethod(this, &FetchPage::arrived, Qt::QueuedConnection);
    else
        describe(0);
}

void FetchPage::describe(double fraction)
{
    if (const std::optional<Error>& failure = m_fetcher.failure())
        setContent("warning", tr("Cannot show %1").arg(m_name),
                   QString::fromStdString(
                       fmt::format("It is still on the remote machine, and {}. {}", failure->message, failure->help)));
    else
        setContent("import", tr("Fetching %1: %2%").arg(m_name, QString::number(int(fraction * 100))),
                   tr("This view needs %1 from the remote machine. Table fetches only the rows around those in view.")
                       .arg(QString::fromStdString(formatBytes(m_fetcher.size()))));
}

} // namespace clyde
