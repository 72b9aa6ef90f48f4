#pragma once

#include <QObject>

#include <cstdint>

class QAction;
class QPainter;

namespace clyde {

class CodeEditor;
class Debugger;
class Document;
struct LineProfile;
struct FrameState;
struct Recording;

/// What the debugger draws on one document: breakpoints, the present line, values, and the heat gutter.
class TraceLayer : public QObject {
    Q_OBJECT

public:
    /// `heat` is the switch of the heat gutter. The document owns the layer.
    TraceLayer(Debugger& debugger, Document& document, const QAction& heat);

    /// The values drawn after a line.
    QString valuesAfter(int line) const;
    /// The tooltip of the heat gutter.
    QString describeHeat(int line) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// These are null unless they are of the present text.
    const Recording* recording() const;
    const FrameState* frameState() const;
    const LineProfile* profileOf(int line) const;

    void refresh();
    int heatCellWidth() const;
    QRect heatCell(int column, const QRect& row) const;
    void paint(QPainter& painter) const;
    void paintMarks(QPainter& painter, int line, const QRect& row) const;
    void paintHeat(QPainter& painter, const LineProfile& profile, const QRect& row) const;
    void paintNotes(QPainter& painter, int line, const QRect& row) const;

    Debugger& m_debugger;
    Document& m_document;
    CodeEditor& m_editor;
    const QAction& m_heat;
    int m_heatColumns = 0;
    std::uint64_t m_mostExecutions = 0;
    std::uint64_t m_mostAccesses = 0;
};

} // namespace clyde
