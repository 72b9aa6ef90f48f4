#pragma once

#include "diagnostics/diagnostic.h"

#include <QScrollArea>

class QBoxLayout;
class QLabel;

namespace clyde {

class EditorArea;

/// The help and the fixes of one diagnostic. It hides when it has nothing to add to the list.
class ProblemDetails : public QScrollArea {
public:
    explicit ProblemDetails(EditorArea* editors);

    void present(const Diagnostic* diagnostic, bool withMessage);
    int heightFor(int width) const;

private:
    EditorArea* m_editors;
    QLabel* m_text;
    QBoxLayout* m_fixes;
};

} // namespace clyde
