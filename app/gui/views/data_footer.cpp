#include "gui/views/data_footer.h"

#include "base/units.h"
#include "gui/views/fetch_page.h"
#include "gui/views/status_label.h"

#include <QBoxLayout>

#include <algorithm>

namespace clyde {
namespace {

QString briefly(const Number& value)
{
    return value.isInteger() ? QString::fromStdString(value.toString()) : QString::number(value.toDouble(), 'g', 5);
}

QString describeStatistics(const QString& subject, const Statistics& statistics, bool hasFloats)
{
    const auto count = [](std::uint64_t value) { return QString::fromStdString(formatCount(value)); };
    QString line = DataFooter::tr("%1:  min %2   max %3   mean %4")
                       .arg(subject, briefly(statistics.min), briefly(statistics.max), briefly(statistics.mean));
    if (hasFloats)
        line += DataFooter::tr("   NaN %1").arg(count(statistics.nanCount));
    if (statistics.infinityCount > 0)
        line += DataFooter::tr("   inf %1").arg(count(statistics.infinityCount));
    return line;
}

QString subjectOf(const BufferView::Side& side, std::optional<ColumnRange> range)
{
    const std::vector<Column> columns = columnsOf(side.array->type);
    if (!range || range->count == columns.size())
        return side.name;
    const std::string& first = columns[range->first].name;
    const std::string& last = columns[range->first + range->count - 1].name;
    return side.name + ' ' + QString::fromStdString(range->count == 1 ? first : first + "–" + last);
}

} // namespace

DataFooter::DataFooter() : m_statistics(new StatusLabel), m_message(new StatusLabel(Qt::AlignRight))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 0, 6, 0);
    layout->addStrut(fontMetrics().height() + 6);
    layout->setSpacing(12);
    layout->addWidget(m_statistics);
    layout->addWidget(m_message, 1);
    m_statistics->setObjectName("bufferStatistics");
    m_message->setObjectName("bufferMessage");
    m_messageTimer.setSingleShot(true);
    m_messageTimer.setInterval(10000);
    connect(&m_messageTimer, &QTimer::timeout, this, [this] { say({}); });
}

void DataFooter::describe(const BufferData& buffer, const BufferView::Side& side, std::optional<ColumnRange> columns)
{
    const QString subject = subjectOf(side, columns);
    const QString key = QString::fromStdString(buffer.name) + ' ' + subject;
    const bool isNew = std::exchange(m_subject, key) != key;
    m_note = buffer.note;
    m_passes = buffer.passes == true && !buffer.stale;
    m_hint = m_passes ? tr("✓ Passes its checks") : buffer.output ? QString() : tr("No output yet: press F5");
    if (isNew || !m_messageTimer.isActive())
        say({});
    const bool hasFloats = std::ranges::any_of(lanesOf(side.array->type, columns), isFloating, &Lane::scalar);
    const auto show = [this, subject, hasFloats](const Statistics& statistics) {
        const bool finite = statistics.nanCount + statistics.infinityCount == 0;
        m_statistics->setMessage(describeStatistics(subject, statistics, hasFloats),
                                 finite ? Colour::Text : Colour::NotFinite);
    };
    const bool known = side.isOutput && subject == side.name && buffer.outputStatistics;
    if (isNew || known)
        m_job.cancel();
    if (known) {
        show(*buffer.outputStatistics);
        return;
    }
    if (!side.array->stored.isHere() && isTooFarToFetchUnasked(*side.array)) {
        m_job.cancel();
        m_statistics->setMessage(tr("%1:  on the remote machine").arg(subject));
        return;
    }
    if (isNew)
        m_statistics->setMessage(subject + ":  …");
    m_job.start([this, show, array = side.array, columns](const std::stop_token& stop) -> BackgroundJob::Finish {
        if (const Result<> fetched = array->stored.fetch([&stop](double) { return !stop.stop_requested(); }); !fetched)
            return [this, why = fetched.error().message] { say(tr("No statistics: %1").arg(why.c_str()), true); };
        return [show, statistics = computeStatistics(*array, columns)] { show(statistics); };
    });
}

void DataFooter::say(const QString& message, bool isError)
{
    const bool showsNote = message.isEmpty() && !m_note.isEmpty();
    m_statistics->setVisible(!isError && !showsNote);
    m_message->setAlignment(Qt::AlignVCenter | (isError || showsNote ? Qt::AlignLeft : Qt::AlignRight));
    m_message->setMessage(showsNote           ? m_note
                          : message.isEmpty() ? m_hint
                                              : message,
                          isError                         ? Colour::Error
                          : showsNote                     ? Colour::Note
                          : message.isEmpty() && m_passes ? Colour::Success
                                                          : Colour::Text);
    if (message.isEmpty())
        m_messageTimer.stop();
    else
        m_messageTimer.start();
}

} // namespace clyde
