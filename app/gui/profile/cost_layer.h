#pragma once

#include "gui/profile/profile_controller.h"

class QPainter;

namespace clyde {

class CodeEditor;
class Document;

/// Draws each line's share of the modelled time in the gutter of one document, which owns it.
class CostLayer : public QObject {
    Q_OBJECT

public:
    CostLayer(const ProfileController& controller, Document& document);

    /// Null unless the profile is of the present text.
    const LineCost* costOf(int line) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    QRect cellIn(const QRect& row) const;
    void paint(QPainter& painter) const;

    const ProfileController& m_controller;
    const Document& m_document;
    CodeEditor& m_editor;
    std::map<int, LineCost> m_costs;
};

} // namespace clyde
