#include "support/window/gestures.h"

#include "gui/welcome/command_palette.h"

#include <QFileDialog>
#include <QLineEdit>

namespace clyde::test {

QAbstractButton* findButton(const QWidget& parent, const QString& name)
{
    for (QAbstractButton* button : parent.findChildren<QAbstractButton*>())
        if (button->isVisible() && (button->text().startsWith(name) || button->accessibleName().startsWith(name)))
            return button;
    return nullptr;
}

void clickButton(const QWidget& parent, const QString& name)
{
    waitUntil([&] { return findButton(parent, name) != nullptr; }, qPrintable(name));
    QTest::mouseClick(findButton(parent, name), Qt::LeftButton);
    QCoreApplication::processEvents();
}

void command(Workbench& window, const QString& words)
{
    window.press(QKeySequence("Ctrl+Shift+P"));
    const QPointer palette = window.findChild<CommandPalette*>();
    auto* field = palette->findChild<QLineEdit*>();
    QTest::keyClicks(field, words);
    QTest::keyClick(field, Qt::Key_Return);
    waitUntil([&] { return palette.isNull(); }, "the palette to close");
    QCoreApplication::processEvents();
}

void chooseInDialog(Workbench& window, const std::string& path)
{
    const QPointer dialog = window.findChild<QFileDialog*>();
    auto* field = dialog->findChild<QLineEdit*>("fileNameEdit");
    field->setText(path.c_str());
    QTest::keyClick(field, Qt::Key_Return);
    waitUntil([&] { return dialog.isNull(); }, "the dialog to close");
    QCoreApplication::processEvents();
}

} // namespace clyde::test
