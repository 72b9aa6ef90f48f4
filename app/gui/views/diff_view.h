#pragma once

#include "data/raster.h"
#include "gui/views/buffer_view.h"

namespace clyde {

class BufferTable;
class ImageCanvas;
class StatusLabel;

/// The output against the expected data, the previous run or the input. Where a picture has mismatches, their
/// pattern gets all the room.
class DiffView : public BufferView {
    Q_OBJECT

public:
    DiffView();

    std::optional<ColumnRange> columns() const override;
    bool isBusy() const override;

protected:
    void present(bool isNew) override;

private:
    const NamedReference& reference() const;
    void listReferences(bool isNew);
    void showComparison(const Comparison& comparison, const QStringList& channels, std::uint64_t count);
    void arrange();
    void describe(std::optional<std::uint64_t> element);
    void showMap(std::uint64_t element);
    void jumpFrom(std::uint64_t element);

    QComboBox* m_choice;
    QToolButton* m_first;
    QToolButton* m_next;
    QToolButton* m_showsTable;
    QWidget* m_tableHolder;
    StatusLabel* m_summary;
    BufferTable* m_table;
    ImageCanvas* m_map;
    Shading m_shading;
    QString m_chosen;
    std::optional<bool> m_wantsTable; ///< once the user has said
    bool m_jumpWhenCompared = false;
    BackgroundJob m_search;
};

} // namespace clyde
