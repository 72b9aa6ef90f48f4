#include "gui/bench/diff_text.h"

#include "gui/theme/theme.h"

#include <QSyntaxHighlighter>

namespace clyde {
namespace {

constexpr qsizetype diffLinesInTurn = 100;
constexpr std::size_t longestShownDiff = 200'000;

class DiffColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override
    {
        const bool isHeading = line.startsWith("@@") || line.startsWith("--- ") || line.startsWith("+++ ");
        if (!line.startsWith(' '))
            setFormat(0, int(line.size()),
                      colour(isHeading              ? Colour::Muted
                             : line.startsWith('+') ? Colour::Success
                                                    : Colour::Error));
    }
};

} // namespace

DiffText::DiffText()
{
    setAccessibleName(tr("Changes to the source"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    setFrameShape(NoFrame);
    setLineWrapMode(NoWrap);
    setFont(monospaceFont());
    connect(&Theme::instance(), &Theme::changed, new DiffColours(document()), &QSyntaxHighlighter::rehighlight);
    connect(&m_adding, &QTimer::timeout, this, &DiffText::addLines);
}

void DiffText::setDiff(const std::string& diff, const QString& absence)
{
    m_waiting = QString::fromStdString(diff.substr(0, longestShownDiff)).split('\n');
    if (diff.size() > longestShownDiff)
        m_waiting << "…";
    clear();
    setPlaceholderText(absence);
    addLines();
    moveCursor(QTextCursor::Start);
}

void DiffText::addLines()
{
    const qsizetype count = std::min(m_waiting.size(), diffLinesInTurn);
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.insertText(m_waiting.first(count).join('\n') + (count < m_waiting.size() ? "\n" : ""));
    m_waiting.remove(0, count);
    m_waiting.isEmpty() ? m_adding.stop() : m_adding.start();
}

} // namespace clyde
