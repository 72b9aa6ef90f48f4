#include "gui/theme/flat_style.h"

#include "gui/theme/icons.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace clyde {
namespace {

constexpr int cornerRadius = 4;
constexpr int controlHeight = 24;

bool has(const QStyleOption* option, QStyle::State state)
{
    return (option->state & state) == state;
}

bool isHovered(const QStyleOption* option)
{
    return has(option, QStyle::State_Enabled | QStyle::State_MouseOver);
}

QColor accentOf(const QStyleOption* option)
{
    return colour(has(option, QStyle::State_Enabled) ? Colour::Accent : Colour::Disabled);
}

void drawBox(QPainter* painter, const QRectF& rect, const QBrush& fill, const QColor& outline = Qt::transparent,
             qreal radius = cornerRadius)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline);
    painter->setBrush(fill);
    painter->drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawRule(QPainter* painter, const QRect& rect, Qt::Edge edge, const QColor& ink = colour(Colour::Border),
              int width = 1)
{
    QRect line = rect;
    if (edge == Qt::TopEdge)
        line.setHeight(width);
    else if (edge == Qt::BottomEdge)
        line.setTop(rect.bottom() + 1 - width);
    else
        line.setLeft(rect.right() + 1 - width);
    painter->fillRect(line, ink);
}

QRect centredIn(const QRect& rect, int width, int height)
{
    return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {width, height}, rect);
}

void drawGlyph(QPainter* painter, const QStyleOption* option, const QRect& rect, const char* name, int side = 12,
               Colour tint = Colour::Muted)
{
    icon(name, tint)
        .paint(painter, centredIn(rect, side, side), Qt::AlignCenter,
               has(option, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
}

QColor outlineOf(const QStyleOption* option)
{
    if (!has(option, QStyle::State_Enabled))
        return colour(Colour::Border);
    return colour(has(option, QStyle::State_HasFocus) ? Colour::Accent : Colour::StrongBorder);
}

void drawButton(QPainter* painter, const QStyleOption* option, bool flat)
{
    const bool down = has(option, QStyle::State_Sunken) || has(option, QStyle::State_On);
    if (!flat)
        drawBox(painter, option->rect, option->palette.button(), outlineOf(option));
    if (down)
        drawBox(painter, option->rect, colour(Colour::Selection), flat ? Qt::transparent : outlineOf(option));
    if (isHovered(option))
        drawBox(painter, option->rect, colour(Colour::Hover));
}

void drawCheck(QPainter* painter, const QStyleOption* option, bool round)
{
    const QRect box = centredIn(option->rect, 14, 14);
    const qreal radius = round ? 7 : 3;
    if (!(option->state & (QStyle::State_On | QStyle::State_NoChange)))
        return drawBox(painter, box, colour(Colour::Base), colour(Colour::Disabled), radius);
    drawBox(painter, box, accentOf(option), accentOf(option), radius);
    if (round)
        drawBox(painter, centredIn(box, 6, 6), colour(Colour::OnAccent), colour(Colour::OnAccent), 3);
    else
        icon(has(option, QStyle::State_On) ? "tick" : "minus", Colour::OnAccent).paint(painter, centredIn(box, 12, 12));
}

void drawTab(QPainter* painter, const QStyleOptionTab* tab)
{
    const bool below = tab->shape == QTabBar::RoundedSouth;
    drawRule(painter, tab->rect, below ? Qt::TopEdge : Qt::BottomEdge);
    if (has(tab, QStyle::State_Selected)) {
        painter->fillRect(tab->rect, colour(Colour::Base));
        drawRule(painter, tab->rect, Qt::BottomEdge, accentOf(tab), 2);
    } else if (isHovered(tab)) {
        painter->fillRect(tab->rect, colour(Colour::Hover));
    }
}

void drawDivider(QPainter* painter, const QRect& rect, const QColor& ink)
{
    const bool upright = rect.height() > rect.width();
    painter->fillRect(centredIn(rect, upright ? 1 : rect.width(), upright ? rect.height() : 1), ink);
}

void drawProgress(QPainter* painter, const QStyleOptionProgressBar* bar)
{
    QRectF done = bar->rect;
    done.setWidth(done.width() * (1.0 * bar->progress - bar->minimum) / (1.0 * bar->maximum - bar->minimum));
    if (done.width() > 1)
        drawBox(painter, done, bar->textVisible ? colour(Colour::Selection) : accentOf(bar));
}

void drawSlider(QPainter* painter, const QStyleOptionSlider* slider, const QRect& handle)
{
    const bool level = slider->orientation == Qt::Horizontal;
    const QRect track = centredIn(slider->rect, level ? slider->rect.width() : 4, level ? 4 : slider->rect.height());
    const QRect knob = centredIn(level ? QRect(handle.x(), track.y(), handle.width(), 4)
                                       : QRect(track.x(), handle.y(), 4, handle.height()),
                                 14, 14);
    QRect filled = track;
    level ? filled.setRight(knob.center().x()) : filled.setTop(knob.center().y());
    drawBox(painter, track, colour(Colour::StrongBorder), Qt::transparent, 2);
    drawBox(painter, filled, accentOf(slider), Qt::transparent, 2);
    drawBox(painter, knob, has(slider, QStyle::State_HasFocus) ? accentOf(slider) : colour(Colour::Raised),
            accentOf(slider), 7);
}

/// Scroll bars have no arrow buttons.
QRect scrollBarPart(const QStyleOptionSlider* bar, QStyle::SubControl part)
{
    const bool level = bar->orientation == Qt::Horizontal;
    const int length = level ? bar->rect.width() : bar->rect.height();
    const double page = bar->pageStep / qMax(1.0, 1.0 * bar->maximum - bar->minimum + bar->pageStep);
    const int thumb = qMin(length, qMax(28, qRound(page * length)));
    const int start = QStyle::sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - thumb,
                                                      bar->upsideDown);
    const auto span = [&](int from, int to) {
        return level ? QRect(from, 0, to - from, bar->rect.height()) : QRect(0, from, bar->rect.width(), to - from);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return span(0, length);
    case QStyle::SC_ScrollBarSlider:
        return span(start, start + thumb);
    case QStyle::SC_ScrollBarSubPage:
        return span(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return span(start + thumb, length);
    default:
        return {};
    }
}

void drawScrollBar(QPainter* painter, const QStyleOptionSlider* bar)
{
    painter->fillRect(bar->rect, bar->palette.base());
    if (bar->maximum > bar->minimum)
        drawBox(painter, scrollBarPart(bar, QStyle::SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
                colour(isHovered(bar) || has(bar, QStyle::State_Sunken) ? Colour::Disabled : Colour::StrongBorder));
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const QRect& rect = option->rect;
    switch (element) {
    case PE_PanelButtonCommand: {
        const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        return drawButton(painter, option, button && button->features.testFlag(QStyleOptionButton::Flat));
    }
    case PE_PanelButtonTool:
        return drawButton(painter, option, has(option, State_AutoRaise));
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option); frame && frame->lineWidth > 0)
            return drawBox(painter, rect, option->palette.base(), outlineOf(option));
        break;
    case PE_Frame:
    case PE_FrameDockWidget:
    case PE_FrameMenu:
        return drawBox(painter, rect, Qt::NoBrush, colour(Colour::Border), 0);
    case PE_PanelMenu:
    case PE_PanelTipLabel:
        return drawBox(painter, rect, colour(Colour::Raised), colour(Colour::StrongBorder), 0);
    case PE_FrameGroupBox:
        return drawBox(painter, rect, Qt::NoBrush, colour(Colour::Border));
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
    case PE_IndicatorToolBarHandle:
    case PE_IndicatorTabTearLeft:
    case PE_IndicatorTabTearRight:
        return;
    case PE_PanelStatusBar:
        return drawRule(painter, rect, Qt::TopEdge);
    case PE_FrameTabBarBase: {
        const auto* base = qstyleoption_cast<const QStyleOptionTabBarBase*>(option);
        return drawRule(painter, rect, base && base->shape == QTabBar::RoundedSouth ? Qt::TopEdge : Qt::BottomEdge);
    }
    case PE_FrameFocusRect:
        if (has(option, State_KeyboardFocusChange))
            drawBox(painter, rect, Qt::NoBrush, colour(Colour::Accent), 2);
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheck(painter, option, false);
    case PE_IndicatorRadioButton:
        return drawCheck(painter, option, true);
    case PE_IndicatorToolBarSeparator:
        return drawDivider(painter, rect.adjusted(0, 4, 0, -4), colour(Colour::Border));
    case PE_IndicatorDockWidgetResizeHandle:
        return drawDivider(painter, rect, colour(isHovered(option) ? Colour::Accent : Colour::Border));
    case PE_IndicatorTabClose:
        if (isHovered(option))
            drawBox(painter, rect, colour(Colour::Hover));
        return drawGlyph(painter, option, rect, "close");
    case PE_IndicatorBranch:
        if (has(option, State_Children))
            drawGlyph(painter, option, rect, has(option, State_Open) ? "chevron-down" : "chevron-right");
        return;
    case PE_IndicatorArrowDown:
        return drawGlyph(painter, option, rect, "chevron-down", 10);
    default:
        break;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const QRect& rect = option->rect;
    switch (element) {
    case CE_TabBarTabShape:
        if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option))
            return drawTab(painter, tab);
        break;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, colour(Colour::Window));
        drawRule(painter, rect, Qt::BottomEdge);
        return drawRule(painter, rect, Qt::RightEdge);
    case CE_ToolBar:
        return drawRule(painter, rect, Qt::BottomEdge);
    case CE_MenuBarEmptyArea:
        return painter->fillRect(rect, option->palette.window());
    case CE_MenuBarItem:
        painter->fillRect(rect, option->palette.window());
        if (has(option, State_Selected))
            drawBox(painter, rect, colour(Colour::Selection));
        return QCommonStyle::drawControl(element, option, painter, widget); // NOLINT(bugprone-parent-virtual-call)
    case CE_Splitter:
        return drawPrimitive(PE_IndicatorDockWidgetResizeHandle, option, painter, widget);
    case CE_SizeGrip:
        return;
    case CE_ProgressBarGroove:
        return drawBox(painter, rect, colour(Colour::Grid));
    case CE_ProgressBarContents:
        if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option)) {
            if (bar->maximum > bar->minimum)
                return drawProgress(painter, bar);
            QStyleOptionProgressBar busy = *bar;
            busy.palette.setColor(QPalette::Highlight, colour(Colour::Accent));
            return QProxyStyle::drawControl(element, &busy, painter, widget);
        }
        break;
    default:
        break;
    }
    QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    const auto part = [&](SubControl which) { return subControlRect(control, option, which, widget); };
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (const auto* combo = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
        drawBox(painter, option->rect, combo->editable ? option->palette.base() : option->palette.button(),
                combo->frame ? outlineOf(option) : Qt::transparent);
        if (!combo->editable && isHovered(option))
            drawBox(painter, option->rect, colour(Colour::Hover));
        drawGlyph(painter, option, part(SC_ComboBoxArrow), "chevron-down");
    } else if (const auto* spin = qstyleoption_cast<const QStyleOptionSpinBox*>(option)) {
        drawBox(painter, option->rect, option->palette.base(), spin->frame ? outlineOf(option) : Qt::transparent);
        if (spin->buttonSymbols != QAbstractSpinBox::NoButtons) {
            drawGlyph(painter, option, part(SC_SpinBoxUp), "chevron-up", 10);
            drawGlyph(painter, option, part(SC_SpinBoxDown), "chevron-down", 10);
        }
    } else if (slider && control == CC_ScrollBar) {
        drawScrollBar(painter, slider);
    } else if (slider && control == CC_Slider) {
        drawSlider(painter, slider, part(SC_SliderHandle));
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const
{
    if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option); bar && control == CC_ScrollBar)
        return scrollBarPart(bar, part);
    return QProxyStyle::subControlRect(control, option, part, widget);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_PushButton:
        return (size + QSize(8, 0)).expandedTo({0, controlHeight});
    case CT_ToolButton:
        return size.expandedTo({controlHeight, controlHeight});
    case CT_ComboBox:
    case CT_LineEdit:
    case CT_SpinBox:
        return size.expandedTo({0, controlHeight});
    case CT_TabBarTab:
        return {size.width(), qMax(28, option->fontMetrics.height() + 12)};
    case CT_ItemViewItem:
        return size.expandedTo({0, option->fontMetrics.height() + 7});
    case CT_MenuItem:
        return size + QSize(12, 2);
    default:
        return size;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 12;
    case PM_ToolBarIconSize:
    case PM_TabCloseIndicatorWidth:
    case PM_TabCloseIndicatorHeight:
        return 16;
    case PM_ToolBarItemSpacing:
    case PM_MenuVMargin:
    case PM_ToolTipLabelFrameWidth:
    case PM_DockWidgetTitleMargin:
        return 4;
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth:
        return 3;
    case PM_TabBarTabOverlap:
    case PM_TabBarTabShiftVertical:
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical:
        return 0;
    case PM_MessageBoxIconSize:
        return 32;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const
{
    switch (hint) {
    case SH_Table_GridLineColor:
        return static_cast<int>(colour(Colour::Grid).rgba());
    case SH_ComboBox_Popup:
    case SH_EtchDisabledText:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_DockWidget_ButtonsHaveFrame:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap name, const QStyleOption* option, const QWidget* widget) const
{
    switch (name) {
    case SP_TitleBarCloseButton:
    case SP_DockWidgetCloseButton:
    case SP_LineEditClearButton:
        return icon("close", Colour::Muted);
    case SP_TitleBarNormalButton:
        return icon("float", Colour::Muted);
    case SP_ToolBarHorizontalExtensionButton:
        return icon("more");
    case SP_MessageBoxCritical:
        return icon("error");
    case SP_MessageBoxWarning:
        return icon("warning");
    case SP_MessageBoxInformation:
        return icon("note");
    case SP_MessageBoxQuestion:
        return icon("help", Colour::Accent);
    default:
        return QProxyStyle::standardIcon(name, option, widget);
    }
}

} // namespace clyde
