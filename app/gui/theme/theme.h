#pragma once

#include "gui/theme/colours.h"
#include "gui/theme/icons.h"

#include <QFont>
#include <QObject>

#include <optional>

namespace clyde {

/// The application's light or dark look.
class Theme : public QObject {
    Q_OBJECT

public:
    enum class Mode { System, Light, Dark };

    static Theme& instance();

    /// Gives the application its style and the remembered mode. Call once, before making widgets.
    void install();
    Mode mode() const { return m_mode; }
    /// Takes effect at once, and is remembered.
    void setMode(Mode mode);
    bool isDark() const { return m_mode == Mode::System ? m_systemIsDark : m_mode == Mode::Dark; }
    /// For a projector. It is not remembered.
    void setLargeType(bool large);
    bool hasLargeType() const { return m_ordinaryFont.has_value(); }

signals:
    /// Colours or the size of type have changed. Widgets repaint by themselves, and icons follow; only stored colours
    /// need this.
    void changed();

private:
    using QObject::QObject;
    void apply();

    Mode m_mode = Mode::System;
    bool m_systemIsDark = false;
    std::optional<QFont> m_ordinaryFont; ///< while the type is large
};

/// It leaves the size to the widget.
QFont monospaceFont();

/// Keeps a widget's text, or its background, in a named colour through changes of theme.
void setTextColour(QWidget* widget, Colour name);
void setBackgroundColour(QWidget* widget, Colour name);

} // namespace clyde
