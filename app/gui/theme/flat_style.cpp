#include "gui/theme/flat_style.h"

#include "gui/theme/flat_shapes.h"
#include "gui/theme/icons.h"

#include <QPainter>
#include <QStyleOption>

namespace clyde {

using namespace flat;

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
    case PE_PanelScrollAreaCorner:
        return painter->fillRect(rect, option->palette.base());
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
        if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option))
            return drawProgress(painter, bar);
        break;
    case CE_ComboBoxLabel:
        if (const auto* combo = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
            const int room = subControlRect(CC_ComboBox, combo, SC_ComboBoxEditField, widget).width() -
                             (combo->currentIcon.isNull() ? 2 : combo->iconSize.width() + 6);
            QStyleOptionComboBox elided = *combo;
            elided.currentText = option->fontMetrics.elidedText(combo->currentText, Qt::ElideRight, room + 1);
            return QProxyStyle::drawControl(element, &elided, painter, widget);
        }
        break;
    case CE_DockWidgetTitle:
        if (const auto* dock = qstyleoption_cast<const QStyleOptionDockWidget*>(option);
            dock && !dock->verticalTitleBar)
            return drawDockTitle(painter, dock->title, subElementRect(SE_DockWidgetTitleBarText, option, widget));
        break;
    case CE_MenuItem:
        if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
            item && item->menuItemType == QStyleOptionMenuItem::Separator && item->text.isEmpty())
            return drawDivider(painter, rect.adjusted(6, 0, -6, 0), colour(Colour::StrongBorder));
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
    case PM_TabBarTabHSpace:
        return 20;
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
    case SH_Menu_Scrollable:
        return 1;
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
    case SP_ArrowBack:
    case SP_FileDialogBack:
        return icon("left");
    case SP_ArrowForward:
        return icon("right");
    case SP_FileDialogToParent:
        return icon("up");
    case SP_FileDialogNewFolder:
        return icon("add");
    case SP_FileDialogListView:
        return icon("log");
    case SP_FileDialogDetailedView:
        return icon("table");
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
