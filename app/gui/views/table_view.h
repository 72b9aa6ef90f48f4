#pragma once

#include "gui/views/buffer_view.h"

class QLineEdit;

namespace clyde {

class BufferTable;

/// The input, which can be edited, beside the output.
class TableView : public BufferView {
    Q_OBJECT

public:
    TableView(ExperimentContext& context, BufferList& buffers);

    void goTo(std::uint64_t element);

protected:
    void present(bool isNew) override;

private:
    void goToTyped();

    BufferTable* m_table;
    QLineEdit* m_index;
    QToolButton* m_hex;
};

} // namespace clyde
