#pragma once

#include "data/scan.h"
#include "gui/models/background_job.h"
#include "gui/models/buffer_data.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QToolButton;

namespace clyde {

class BufferTable;
class ImageCanvas;

/// One way to look at a buffer: a row of controls above a body.
class BufferView : public QWidget {
    Q_OBJECT

public:
    struct Side {
        QString name;
        ArrayPointer array;
        bool isOutput = false;
    };

    void setBuffer(const BufferData& buffer);
    /// The input, the output or both, as the user chose; never empty.
    std::vector<Side> sides() const;
    /// The field or component that the user chose, if any.
    virtual std::optional<ColumnRange> columns() const;
    /// Returns the last widget in that order.
    QWidget* putInTabOrderAfter(QWidget* previous) const;
    /// Whether what is shown is still being computed.
    virtual bool isBusy() const { return m_quick.isBusy() || m_thorough.isBusy(); }

signals:
    /// sides() or columns() may have changed.
    void choiceChanged();
    /// A line for the foot of the panel; empty to clear it.
    void said(const QString& message, bool isError = false);
    void elementActivated(std::uint64_t index);
    /// About the output; `column` indexes columnsOf().
    void originAsked(std::uint64_t index, std::optional<std::size_t> column);

protected:
    enum class Sides { Input, Output, Both };
    using Reduction = std::function<BackgroundJob::Finish(const Effort&)>;

    BufferView();

    /// Shows buffer(). Zoom and position are kept unless it `isNew`: another buffer, or one of another type.
    virtual void present(bool isNew) = 0;
    /// For controls to call after a change.
    void presentAgain();
    const BufferData& buffer() const { return m_buffer; }
    QBoxLayout& controls() const { return *m_controls; }
    QBoxLayout& body() const { return *m_body; }

    QComboBox* addChoice(const QString& name, const QStringList& items = {});
    void addSideChoice(Sides initial);
    void addColumnChoice();
    QToolButton* addButton(const QString& iconName, const QString& text, const std::function<void()>& work);
    QToolButton* addSwitch(const QString& text, const QString& tip, const std::function<void()>& work);
    /// Adds "Where Did This Value Come From?" to the menu and the keys.
    void offerOrigins(BufferTable& table);
    void offerOrigins(ImageCanvas& canvas);
    /// The element that a picture shows of a pixel whose channels are elements; `first` is the pixel's first.
    virtual std::uint64_t elementShownOf(std::uint64_t first) const { return first; }

    /// Runs `reduction` off the GUI thread once the view is visible: on a sample first, if `elements` are many.
    void reduce(std::uint64_t elements, const Reduction& reduction);
    void showEvent(QShowEvent* event) override;

private:
    void listColumns();
    void askOrigin(std::optional<std::uint64_t> index, std::optional<std::size_t> column);

    BufferData m_buffer;
    QBoxLayout* m_controls;
    QBoxLayout* m_body;
    QComboBox* m_sideChoice = nullptr;
    QComboBox* m_columnChoice = nullptr;
    std::vector<ColumnRange> m_columnRanges;
    BackgroundJob m_quick;
    BackgroundJob m_thorough{BackgroundJob::Length::Long};
    unsigned m_requests = 0;
    bool m_deferred = false;
};

/// "Input", or for one of several columns "x input".
QString seriesName(const BufferView::Side& side, const Column& column);

/// "y[5] = 1.5", with as many of an element's columns as suit one line.
QString describeElement(const std::string& name, const Array& array, std::uint64_t index,
                        std::optional<ColumnRange> columns = {});

} // namespace clyde
