#pragma once

#include "gui/models/background_job.h"
#include "gui/models/buffer_data.h"

#include <QToolButton>

namespace clyde {

/// A button that chooses another type to view a buffer's bytes as.
class TypeChoice : public QToolButton {
    Q_OBJECT

public:
    explicit TypeChoice(const ExperimentContext& context);

    /// `buffer` as the chosen type. Until that is ready it is the last one made, or else as declared.
    const BufferData& viewOf(const BufferData& buffer);
    /// Of an element on show, the declared element that holds its first byte. Nothing while it is as declared.
    std::optional<std::uint64_t> declaredIndexOf(std::uint64_t index) const;
    void choose(std::optional<ElementType> type);
    bool isBusy() const { return m_converting.isBusy(); }

signals:
    /// viewOf() may give something else.
    void changed();
    void refused(const QString& reason);

private:
    void listTypes();
    void forget();

    const ExperimentContext& m_context;
    std::optional<ElementType> m_type;
    BufferData m_declared; ///< what m_viewed is made, or being made, from
    std::optional<BufferData> m_viewed;
    BackgroundJob m_converting{BackgroundJob::Length::Long};
};

} // namespace clyde
