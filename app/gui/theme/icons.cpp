#include "gui/theme/icons.h"

#include <QFile>
#include <QHash>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace clyde {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, Colour tint) : m_name(std::move(name)), m_tint(tint) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_tint); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QSize actualSize(const QSize& size, QIcon::Mode, QIcon::State) override
    {
        return QSize(1, 1).scaled(size, Qt::KeepAspectRatio);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const int side = qMin(size.width(), size.height());
        const QString tint = colour(mode == QIcon::Disabled ? Colour::Disabled : m_tint).name();
        const QString key = m_name + tint + QString::number(side);
        QPixmap result;
        if (side > 0 && !QPixmapCache::find(key, &result)) {
            result = render(side, tint);
            QPixmapCache::insert(key, result);
        }
        return result;
    }

private:
    QPixmap render(int side, const QString& tint) const
    {
        QFile file(":/icons/" + m_name + ".svg");
        if (!file.open(QIODevice::ReadOnly))
            qWarning("there is no icon named '%s'", qPrintable(m_name));
        QPixmap result(side, side);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        QSvgRenderer(file.readAll().replace("currentColor", tint.toLatin1())).render(&painter);
        return result;
    }

    QString m_name;
    Colour m_tint;
};

} // namespace

QIcon icon(const QString& name)
{
    static const QHash<QString, Colour> tints{
        {"run", Colour::Success},     {"stop", Colour::Error}, {"success", Colour::Success}, {"error", Colour::Error},
        {"warning", Colour::Warning}, {"note", Colour::Note},  {"fix", Colour::Accent}};
    return icon(name, tints.value(name, Colour::Text));
}

QIcon icon(const QString& name, Colour tint)
{
    return QIcon(new TintedIcon(name, tint));
}

} // namespace clyde
