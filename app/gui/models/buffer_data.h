#pragma once

#include "data/compare.h"
#include "data/pixel_layout.h"
#include "data/statistics.h"
#include "gui/models/experiment_context.h"

#include <QObject>
#include <QString>

#include <map>
#include <memory>
#include <vector>

namespace clyde {

using ArrayPointer = std::shared_ptr<const Array>;

/// Something that a buffer's output can be compared with.
struct NamedReference : Reference {
    QString name;    ///< "Expected (line 12)"
    QString heading; ///< "Expected"
    bool failed = false;
};

/// All that the views know about one buffer. Its arrays have one count and one set of columns.
struct BufferData {
    std::string name;
    ArrayPointer input;  ///< never null; as declared now
    ArrayPointer before; ///< what the last run started from; null without `output`
    ArrayPointer output;
    std::optional<Statistics> outputStatistics;
    std::vector<NamedReference> references;
    std::optional<bool> passes; ///< its checks, if it has any
    bool changed = false;
    bool editable = false;
    bool stale = false;
    QString note;                      ///< why the input is not what one might expect
    std::optional<PixelLayout> pixels; ///< of an image

    /// "float[512, 512]"
    QString describeType() const;
};

/// The same bytes as elements of another type, which cannot be edited. It may take long.
Result<BufferData> viewedAs(const BufferData& buffer, const ElementType& type);

/// Follows an experiment's buffers, and turns edits of their cells into edits of its text.
class BufferList : public QObject {
    Q_OBJECT

public:
    explicit BufferList(ExperimentContext& context, QObject* parent = nullptr);

    const std::vector<BufferData>& buffers() const { return m_buffers; }
    const BufferData* find(const std::string& name) const;
    /// The one most worth a look; null if there is none.
    const BufferData* mostTelling() const;

    /// One step on the experiment's undo stack. The input shows the edits at once.
    Result<> edit(const std::string& name, std::span<const CellEdit> cells);

signals:
    void changed();

private:
    void update();
    void forgetOvertakenEdits();

    ExperimentContext& m_context;
    std::vector<BufferData> m_buffers;
    ReportPointer m_partial; ///< of the run under way
    /// Edits that `m_editedText` has, though the newest plan may not yet.
    std::map<std::string, std::vector<CellEdit>> m_recentEdits;
    std::string m_editedText;
};

} // namespace clyde
