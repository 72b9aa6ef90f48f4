#pragma once

#include "gui/views/buffer_view.h"

namespace clyde {

class ByteStrip;
class RowsTable;
class StatusLabel;

/// Where the fields of an element lie in the device's memory, and the padding between them.
class LayoutView : public BufferView {
    Q_OBJECT

public:
    LayoutView();

protected:
    void present(bool isNew) override;

private:
    StatusLabel* m_summary;
    ByteStrip* m_strip;
    RowsTable* m_table;
};

} // namespace clyde
