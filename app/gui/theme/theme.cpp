#include "gui/theme/theme.h"

#include "gui/theme/desktop_scheme.h"
#include "gui/theme/flat_style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QSettings>
#include <QTimer>
#include <QToolTip>
#include <QWidget>

#include <cmath>

namespace clyde {
namespace {

const char* const modeKey = "theme/mode";
const char* const desktopKey = "theme/desktopIsDark";
constexpr double largeTypeScale = 1.45;

/// Holds some palette roles of its parent widget at a named colour.
class RoleColour : public QObject {
public:
    RoleColour(QWidget* widget, const QList<QPalette::ColorRole>& roles, Colour name) : QObject(widget)
    {
        const auto paint = [widget, roles, name] {
            QPalette palette = widget->palette();
            for (const QPalette::ColorRole role : roles)
                palette.setColor(role, colour(name));
            widget->setPalette(palette);
        };
        connect(&Theme::instance(), &Theme::changed, this, paint);
        paint();
    }
};

void holdRoles(QWidget* widget, const QString& key, const QList<QPalette::ColorRole>& roles, Colour name)
{
    delete widget->findChild<QObject*>(key, Qt::FindDirectChildrenOnly);
    (new RoleColour(widget, roles, name))->setObjectName(key);
}

} // namespace

Theme& Theme::instance()
{
    static Theme theme;
    return theme;
}

void Theme::install()
{
    const QSettings settings;
    const bool platformIsDark = QApplication::palette().window().color().lightness() < 128;
    m_mode = static_cast<Mode>(qBound(0, settings.value(modeKey).toInt(), static_cast<int>(Mode::Dark)));
    // The desktop answers after the first paint, so its last answer stands in until then.
    m_systemIsDark = platformIsDark || settings.value(desktopKey).toBool();
    QApplication::setStyle(new FlatStyle);
    QApplication::setWindowIcon(icon("logo"));
    apply();

    if (QGuiApplication::platformName() == "offscreen")
        return;
    QTimer::singleShot(0, this, [this, platformIsDark] {
        connect(new DesktopScheme(qApp), &DesktopScheme::reported, this, [this, platformIsDark](bool dark) {
            QSettings().setValue(desktopKey, dark);
            const bool wasDark = isDark();
            m_systemIsDark = dark || platformIsDark;
            if (isDark() != wasDark)
                apply();
        });
    });
}

void Theme::setMode(Mode mode)
{
    m_mode = mode;
    QSettings().setValue(modeKey, static_cast<int>(mode));
    apply();
}

void Theme::setLargeType(bool large)
{
    if (large == hasLargeType())
        return;
    QFont font = m_ordinaryFont.value_or(QApplication::font());
    m_ordinaryFont = large ? std::optional(font) : std::nullopt;
    if (large)
        font.setPointSizeF(std::round(font.pointSizeF() * largeTypeScale));
    QApplication::setFont(font);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::ApplicationFontChange);
    emit changed();
}

void Theme::apply()
{
    QApplication::setPalette(themePalette());
    QToolTip::setPalette(themePalette());
    emit changed();
}

QFont monospaceFont()
{
    QFont font;
    font.setFamily(QFontDatabase::systemFont(QFontDatabase::FixedFont).family());
    font.setStyleHint(QFont::Monospace);
    return font;
}

void setTextColour(QWidget* widget, Colour name)
{
    holdRoles(widget, "textColour", {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}, name);
}

void setBackgroundColour(QWidget* widget, Colour name)
{
    widget->setAutoFillBackground(true);
    holdRoles(widget, "backgroundColour", {QPalette::Window}, name);
}

} // namespace clyde
