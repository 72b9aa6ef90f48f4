#pragma once

#include "data/raster.h"
#include "gui/views/buffer_view.h"

namespace clyde {

class BufferTable;
class ImageCanvas;
class StatusLabel;

/// The output against the expected data, the previous run or the input.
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
    void showComparison(const Comparison& comparison, std::uint64_t count);
    void showMap(std::uint64_t element);
    void jumpFrom(std::uint64_t element);

    QComboBox* m_choice;
    QToolButton* m_first;
    QToolButton* m_next;
    StatusLabel* m_summary;
    BufferTable* m_table;
    ImageCanvas* m_map;
    Shading m_shading;
    QString m_chosen;
    bool m_jumpWhenCompared = false;
    BackgroundJob m_search;
};

} // namespace clyde
