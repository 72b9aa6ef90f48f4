#pragma once

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "support/paths.h"
#include "support/test.h"

#include <QAbstractButton>

namespace clyde::test {

constexpr int patience = 30'000;

/// An active editor area on the screen, and a folder for its files.
struct ShownArea {
    ShownArea()
    {
        area.resize(800, 500);
        area.show();
        area.activateWindow();
        if (!QTest::qWaitForWindowActive(&area, patience))
            qFatal("the editor did not become active");
    }
    ~ShownArea()
    {
        for (Document* document : area.documents())
            area.discard(document);
    }

    Document* open(std::string_view name, std::string_view bytes)
    {
        return valueOf(area.open(folder.write(name, bytes)));
    }

    ScratchFolder folder;
    EditorArea area;
};

inline void clickButton(const QWidget* parent, const QString& label)
{
    for (auto* button : parent->findChildren<QAbstractButton*>())
        if (button->text().remove('&') == label || button->accessibleName() == label)
            return button->click();
    qFatal("there is no button '%s'", qPrintable(label));
}

/// Types at the caret; '\n' is the Return key.
inline void typeInto(const Document* document, std::string_view text)
{
    for (const char key : text)
        key == '\n' ? QTest::keyClick(document->editor(), Qt::Key_Return) : QTest::keyClick(document->editor(), key);
}

inline void moveCaret(const Document* document, int line, int column)
{
    const std::size_t offset = document->editor()->offsetOf(line, column);
    document->editor()->select({offset, offset});
}

} // namespace clyde::test
