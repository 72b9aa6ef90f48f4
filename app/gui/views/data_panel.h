#pragma once

#include "gui/models/background_job.h"
#include "gui/models/buffer_data.h"

#include <QWidget>

#include <array>

class QComboBox;
class QStackedLayout;
class QToolButton;

namespace clyde {

class BufferView;
class DataFooter;
class EmptyState;
class FetchPage;
class TypeChoice;
class ViewTabs;

/// The experiment's buffers before and after a run. Each view is built when it is first shown.
class DataPanel : public QWidget {
    Q_OBJECT

public:
    enum class View { Table, Plot, Image, Histogram, Scatter, Diff, Layout };

    explicit DataPanel(ExperimentContext& context, QWidget* parent = nullptr);

    /// As the user's choices, these hold over later runs.
    void showBuffer(const std::string& name);
    void showView(View view);
    /// Opens the table at this flat index.
    void showElement(const std::string& name, std::uint64_t index);

    const std::string& currentBuffer() const { return m_shown; }
    View currentView() const { return m_view; }
    /// Whether anything is still being computed or saved.
    bool isBusy() const;

    /// Saves the current buffer off the GUI thread, in the format that the extension names.
    void save(const QString& path, bool output);

    QSize sizeHint() const override { return {620, 300}; }

signals:
    /// About the output; `column` indexes columnsOf().
    void originAsked(const std::string& buffer, std::uint64_t index, std::optional<std::size_t> column);

protected:
    void showEvent(QShowEvent* event) override;

private:
    static constexpr int viewCount = 7;

    QWidget* makeContent();
    QToolButton* makeSaveButton();
    void askWhereToSave(bool output);
    void openTableAt(std::uint64_t index);
    void refresh();
    void awaitData(const BufferData& buffer);
    void showEmptyState();
    void listBuffers();
    const BufferData& chooseBuffer();
    BufferView& viewOf(View view);
    void updateFooter();

    ExperimentContext& m_context;
    BufferList m_buffers;
    QStackedLayout* m_pages;
    EmptyState* m_empty;
    QComboBox* m_bufferChoice = nullptr;
    TypeChoice* m_type = nullptr;
    ViewTabs* m_tabs = nullptr;
    QToolButton* m_stale = nullptr;
    QToolButton* m_save = nullptr;
    QStackedLayout* m_viewPages = nullptr;
    DataFooter* m_footer = nullptr;
    FetchPage* m_fetchPage = nullptr;
    std::array<BufferView*, viewCount> m_views{};

    std::string m_experiment;
    std::string m_shown;
    std::string m_presented;       ///< the buffer that the view in front was last given
    bool m_awaitsData = false;     ///< from a remote machine
    bool m_shownIsSettled = false; ///< the user chose it, or a run changed it
    View m_view = View::Table;
    std::optional<View> m_chosenView;
    BackgroundJob m_saving{BackgroundJob::Length::Long};
};

} // namespace clyde
