#include "gui/views/layout_view.h"

#include "base/units.h"
#include "data/layout_parts.h"
#include "gui/views/status_label.h"
#include "gui/widgets/rows_table.h"

#include <QBoxLayout>
#include <QPainter>

namespace clyde {

/// An element's bytes from left to right, with padding hatched.
class ByteStrip : public QWidget {
public:
    ByteStrip() { setFixedHeight(2 * fontMetrics().height() + 16); }

    void setParts(std::vector<LayoutPart> parts, std::uint64_t size)
    {
        m_parts = std::move(parts);
        m_size = size;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        const QFontMetrics metrics = fontMetrics();
        const auto xOf = [this](std::uint64_t offset) { return 7 + int((width() - 15) * offset / m_size); };
        int fields = 0;
        int labelsEnd = 0;
        for (const LayoutPart& part : m_parts) {
            const QRect box(xOf(part.offset), 2, xOf(part.offset + part.size) - xOf(part.offset), metrics.height() + 8);
            QColor tint = part.isPadding() ? colour(Colour::StrongBorder) : seriesColour(fields++);
            painter.setPen(colour(Colour::StrongBorder));
            tint.setAlpha(part.isPadding() ? 255 : 70);
            painter.setBrush(QBrush(tint, part.isPadding() ? Qt::BDiagPattern : Qt::SolidPattern));
            painter.drawRect(box);
            painter.setPen(colour(Colour::Text));
            painter.drawText(box, Qt::AlignCenter,
                             metrics.elidedText(QString::fromStdString(part.name), Qt::ElideRight, box.width() - 4));
            if (box.left() < labelsEnd)
                continue;
            const QString offset = QString::number(part.offset);
            painter.setPen(colour(Colour::Muted));
            painter.drawText(box.left(), box.bottom() + metrics.ascent() + 3, offset);
            labelsEnd = box.left() + metrics.horizontalAdvance(offset) + 6;
        }
    }

private:
    std::vector<LayoutPart> m_parts;
    std::uint64_t m_size = 1;
};

LayoutView::LayoutView()
    : m_summary(new StatusLabel), m_strip(new ByteStrip),
      m_table(new RowsTable(tr("Fields and padding"),
                            {{tr("Field")}, {tr("Type")}, {tr("Offset (bytes)"), true}, {tr("Size (bytes)"), true}, {}},
                            4))
{
    controls().addWidget(m_summary, 1);
    body().setDirection(QBoxLayout::TopToBottom);
    body().addWidget(m_strip);
    body().addWidget(m_table, 1);
    m_summary->setObjectName("layoutSummary");
    setFocusProxy(m_table);
}

void LayoutView::present(bool)
{
    const ElementType& type = buffer().input->type;
    const std::uint64_t padding = paddingOf(type);
    m_summary->setMessage(QString::fromStdString(fmt::format(
                              "{}: {}, aligned to {}, with {} padding", type.name, formatCount(type.size, "byte"),
                              type.alignment, padding > 0 ? formatCount(padding, "byte") + " of" : "no")),
                          Colour::Text);
    const std::vector<LayoutPart> parts = layoutPartsOf(type);
    m_strip->setParts(parts, type.size);
    m_table->setRows(parts.size(), [parts](int row, int column) {
        const LayoutPart& part = parts[row];
        const QStringList cells{part.isPadding() ? tr("padding") : QString::fromStdString(part.name),
                                QString::fromStdString(part.typeName), QString::number(part.offset),
                                QString::number(part.size), QString()};
        return RowsTable::Cell{cells[column], part.isPadding() ? Colour::Muted : Colour::Text};
    });
}

} // namespace clyde
