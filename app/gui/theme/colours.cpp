#include "gui/theme/colours.h"

#include "gui/theme/theme.h"

#include <array>

namespace clyde {
namespace {

QColor themed(QRgb light, QRgb dark, int alpha = 255)
{
    QColor chosen(Theme::instance().isDark() ? dark : light);
    chosen.setAlpha(alpha);
    return chosen;
}

} // namespace

QColor colour(Colour name)
{
    // clang-format off
    switch (name) {
    case Colour::Window:            return themed(0xf3f4f7, 0x23262d);
    case Colour::Base:              return themed(0xffffff, 0x191b20);
    case Colour::Alternate:         return themed(0xf6f8fb, 0x20232a);
    case Colour::Raised:            return themed(0xffffff, 0x2f333c);
    case Colour::Hover:             return Theme::instance().isDark() ? QColor(255, 255, 255, 22) : QColor(20, 35, 70, 18);
    case Colour::Border:            return themed(0xd9dce3, 0x363a44);
    case Colour::StrongBorder:      return themed(0xb4bac6, 0x505665);
    case Colour::Grid:              return themed(0xe7e9ee, 0x2c3038);
    case Colour::Text:              return themed(0x1b1f27, 0xe3e6ec);
    case Colour::Muted:             return themed(0x5a6272, 0x9fa7b6);
    case Colour::Disabled:          return themed(0x9aa1ae, 0x687080);
    case Colour::Accent:            return themed(0x1d5fd1, 0x6aa5ff);
    case Colour::OnAccent:          return themed(0xffffff, 0x0d1524);
    case Colour::Selection:         return themed(0xdae8fe, 0x213859);
    case Colour::Error:             return themed(0xc2232d, 0xff8080);
    case Colour::Warning:           return themed(0x8f5700, 0xefb84e);
    case Colour::Note:              return themed(0x1d5fd1, 0x7db1ff);
    case Colour::Success:           return themed(0x14753a, 0x5fcf87);
    case Colour::ErrorBackground:   return themed(0xfdeeee, 0x372226);
    case Colour::WarningBackground: return themed(0xfdf4dd, 0x342d1d);
    case Colour::NoteBackground:    return themed(0xeaf1fd, 0x1f2b40);
    case Colour::SuccessBackground: return themed(0xe6f6eb, 0x1c3126);
    case Colour::ChangedCell:       return themed(0xfff3cd, 0x38311a);
    case Colour::NotFinite:         return themed(0xba0f96, 0xff78e1);
    case Colour::Match:             return themed(0xf5c400, 0xb08a1a, 48);
    case Colour::SyntaxKeyword:     return themed(0x8a2bb8, 0xcf9bff);
    case Colour::SyntaxType:        return themed(0x0a6e7a, 0x5fd0d3);
    case Colour::SyntaxBuiltin:     return themed(0x1d56c2, 0x82b4ff);
    case Colour::SyntaxNumber:      return themed(0xa84700, 0xf5ab72);
    case Colour::SyntaxString:      return themed(0x23722a, 0x9fd583);
    case Colour::SyntaxComment:     return themed(0x5d6675, 0x99a2b3);
    case Colour::SyntaxDirective:   return themed(0xa82a63, 0xf294bb);
    }
    // clang-format on
    return {};
}

QColor seriesColour(int index)
{
    constexpr std::array<QRgb, 8> light{0x1d5fd1, 0xd96a00, 0x00876c, 0xb8478f, 0x3a9fd6, 0x9c8400, 0x6f4bd1, 0x5a6272};
    constexpr std::array<QRgb, 8> dark{0x6aa5ff, 0xffa14d, 0x3fcfa8, 0xec8cc6, 0x9adcff, 0xe6d454, 0xae94ff, 0x9fa7b6};
    const std::size_t at = static_cast<std::size_t>(index) % light.size();
    return themed(light[at], dark[at]);
}

QPalette themePalette()
{
    constexpr std::pair<QPalette::ColorRole, Colour> roles[] = {{QPalette::Window, Colour::Window},
                                                                {QPalette::WindowText, Colour::Text},
                                                                {QPalette::Base, Colour::Base},
                                                                {QPalette::AlternateBase, Colour::Alternate},
                                                                {QPalette::Text, Colour::Text},
                                                                {QPalette::PlaceholderText, Colour::Muted},
                                                                {QPalette::Button, Colour::Raised},
                                                                {QPalette::ButtonText, Colour::Text},
                                                                {QPalette::BrightText, Colour::Error},
                                                                {QPalette::ToolTipBase, Colour::Raised},
                                                                {QPalette::ToolTipText, Colour::Text},
                                                                {QPalette::Highlight, Colour::Selection},
                                                                {QPalette::HighlightedText, Colour::Text},
                                                                {QPalette::Link, Colour::Accent},
                                                                {QPalette::LinkVisited, Colour::Accent},
                                                                {QPalette::Light, Colour::Raised},
                                                                {QPalette::Midlight, Colour::Grid},
                                                                {QPalette::Mid, Colour::Border},
                                                                {QPalette::Dark, Colour::StrongBorder},
                                                                {QPalette::Shadow, Colour::StrongBorder}};
    QPalette palette;
    for (const auto& [role, name] : roles)
        palette.setColor(role, colour(name));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText})
        palette.setColor(QPalette::Disabled, role, colour(Colour::Disabled));
    return palette;
}

} // namespace clyde
