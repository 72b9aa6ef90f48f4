#include "gui/views/data_panel.h"

#include "data/formats/data_file.h"
#include "data/natural_look.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/views/data_footer.h"
#include "gui/views/diff_view.h"
#include "gui/views/fetch_page.h"
#include "gui/views/histogram_view.h"
#include "gui/views/image_view.h"
#include "gui/views/layout_view.h"
#include "gui/views/plot_view.h"
#include "gui/views/scatter_view.h"
#include "gui/views/table_view.h"
#include "gui/views/view_tabs.h"
#include "gui/widgets/commands.h"
#include "gui/widgets/pages.h"
#include "system/files.h"

#include "gui/views/type_choice.h"
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QMenu>
#include <QStackedLayout>
#include <QToolButton>

namespace clyde {
namespace {

using View = DataPanel::View;

bool suits(View view, const BufferData& buffer)
{
    const ElementType& type = buffer.input->type;
    if (view == View::Scatter || view == View::Layout)
        return type.isStruct() || type.width > 1;
    return view != View::Diff || buffer.output;
}

/// The table fetches its own rows from a remote machine. Views that draw need the whole buffer.
bool canShowNow(View view, const BufferData& buffer)
{
    return view == View::Table || view == View::Layout || FetchPage::isHere(buffer, view == View::Diff);
}

QList<ViewTabs::Tab> tabsFor(const BufferData& buffer)
{
    QList<ViewTabs::Tab> tabs{{int(View::Table), DataPanel::tr("Table"), "table"},
                              {int(View::Plot), DataPanel::tr("Plot"), "plot"},
                              {int(View::Image), DataPanel::tr("Image"), "image"},
                              {int(View::Histogram), DataPanel::tr("Histogram"), "histogram"},
                              {int(View::Scatter), DataPanel::tr("Scatter"), "scatter"},
                              {int(View::Diff), DataPanel::tr("Diff"), "diff"},
                              {int(View::Layout), DataPanel::tr("Layout"), "layout"}};
    tabs.removeIf([&buffer](const ViewTabs::Tab& tab) { return !suits(View(tab.id), buffer); });
    return tabs;
}

View naturalViewOf(const BufferData& buffer)
{
    const bool isFar = buffer.output && isTooFarToFetchUnasked(*buffer.output);
    return looksLikePicture(*buffer.input) && !isFar ? View::Image : View::Table;
}

BufferView* makeView(View view, ExperimentContext& context, BufferList& buffers)
{
    switch (view) {
    case View::Plot:
        return new PlotView;
    case View::Image:
        return new ImageView;
    case View::Histogram:
        return new HistogramView;
    case View::Scatter:
        return new ScatterView;
    case View::Diff:
        return new DiffView;
    case View::Layout:
        return new LayoutView;
    case View::Table:
        break;
    }
    return new TableView(context, buffers);
}

} // namespace

DataPanel::DataPanel(ExperimentContext& context, QWidget* parent)
    : QWidget(parent), m_context(context), m_buffers(context), m_pages(new QStackedLayout(this)),
      m_empty(new EmptyState({}, {}, {}))
{
    setAccessibleName(tr("Data"));
    m_pages->addWidget(m_empty);
    connect(&m_buffers, &BufferList::changed, this, &DataPanel::refresh);
    connect(&context, &ExperimentContext::textChanged, this, [this] {
        if (m_buffers.buffers().empty())
            showEmptyState();
    });
    refresh();
}

QWidget* DataPanel::makeContent()
{
    m_bufferChoice = new QComboBox;
    m_bufferChoice->setAccessibleName(tr("Buffer"));
    m_bufferChoice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_bufferChoice->setMinimumWidth(90);
    m_bufferChoice->setMaximumWidth(260);
    connect(m_bufferChoice, &QComboBox::currentIndexChanged, this,
            [this] { showBuffer(m_bufferChoice->currentData().toString().toStdString()); });

    m_type = new TypeChoice(m_context);
    connect(m_type, &TypeChoice::changed, this, &DataPanel::refresh);
    connect(m_type, &TypeChoice::refused, this, [this](const QString& reason) { m_footer->say(reason, true); });

    m_tabs = new ViewTabs;
    connect(m_tabs, &ViewTabs::chosen, this, [this](int id) { showView(View(id)); });

    m_stale = new QToolButton;
    m_stale->setObjectName("staleMark");
    m_stale->setAutoRaise(true);
    m_stale->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_stale->setIcon(icon("warning"));
    m_stale->setText(tr("Stale"));
    m_stale->setToolTip(tr("This output belongs to older text or another device. Click to run again."));
    m_stale->setFixedHeight(fontMetrics().height() + 4);
    setTextColour(m_stale, Colour::Warning);
    connect(m_stale, &QToolButton::clicked, this, [this] { m_context.run(); });

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 2, 6, 2);
    bar->setSpacing(4);
    bar->addWidget(m_bufferChoice);
    bar->addWidget(m_type);
    bar->addWidget(m_tabs, 1);
    bar->addWidget(m_save = makeSaveButton());

    auto* content = new QWidget;
    stackParts(content, {{bar}, {m_viewPages = new QStackedLayout, 1}, {m_footer = new DataFooter}});
    m_footer->layout()->addWidget(m_stale);
    m_viewPages->addWidget(m_fetchPage = new FetchPage);
    connect(m_fetchPage, &FetchPage::arrived, this, &DataPanel::refresh);
    connect(m_fetchPage, &FetchPage::hasNews, this, [this] { m_viewPages->setCurrentWidget(m_fetchPage); });
    return content;
}

QToolButton* DataPanel::makeSaveButton()
{
    QToolButton* button = makeExportButton(tr("Export this buffer"));
    QMenu* menu = button->menu();
    QAction* output = menu->addAction(tr("Save &Output As…"), this, [this] { askWhereToSave(true); });
    menu->addAction(tr("Save &Input As…"), this, [this] { askWhereToSave(false); });
    menu->addAction(tr("&Copy View as Picture"), this,
                    [this] { QApplication::clipboard()->setPixmap(viewOf(m_view).grab()); });
    connect(menu, &QMenu::aboutToShow, this,
            [this, output] { output->setEnabled(m_buffers.find(m_shown)->output != nullptr); });
    return button;
}

void DataPanel::askWhereToSave(bool output)
{
    askForSavePath(*this, tr("Save %1").arg(QString::fromStdString(m_shown)),
                   QString::fromStdString(resolvePath(folderOf(m_context.experimentPath()), m_shown + ".npy")),
                   {tr("NumPy array (*.npy)"), tr("Comma-separated values (*.csv)"), tr("Tab-separated values (*.tsv)"),
                    tr("PNG picture (*.png)"), tr("Raw device bytes (*.bin)")},
                   [this, output](const QString& path) { save(path, output); });
}

void DataPanel::save(const QString& path, bool output)
{
    const BufferData* buffer = m_buffers.find(m_shown);
    const ArrayPointer array = buffer == nullptr ? nullptr : output ? buffer->output : buffer->input;
    if (!array)
        return;
    if (!output && !buffer->note.isEmpty()) {
        m_footer->say(tr("Not saved. %1").arg(buffer->note), true);
        return;
    }
    const QString name = QFileInfo(path).fileName();
    m_footer->say(tr("Saving %1…").arg(name));
    m_save->setEnabled(false);
    m_saving.start([this, array, name, file = path.toStdString(), pixels = buffer->pixels,
                    inputs = m_context.inputFiles()](const std::stop_token&) {
        const Result<> result =
            inputs.checkOutputs({file}).and_then([&] { return writeDataFile(file, *array, pixels); });
        return [this, name, result] {
            m_save->setEnabled(true);
            m_footer->say(result ? tr("Saved %1.").arg(name) : QString::fromStdString(result.error().message), !result);
        };
    });
}

void DataPanel::showBuffer(const std::string& name)
{
    m_shown = name;
    m_shownIsSettled = true;
    refresh();
}

void DataPanel::showView(View view)
{
    m_chosenView = view;
    refresh();
}

void DataPanel::showElement(const std::string& name, std::uint64_t index)
{
    const BufferData* buffer = m_buffers.find(name);
    if (buffer == nullptr || index >= buffer->input->count())
        return;
    showBuffer(name);
    m_type->choose({});
    openTableAt(index);
}

void DataPanel::openTableAt(std::uint64_t index)
{
    showView(View::Table);
    static_cast<TableView&>(viewOf(View::Table)).goTo(index);
}

bool DataPanel::isBusy() const
{
    const BufferView* view = m_views[int(m_view)];
    return m_saving.isBusy() ||
           (view != nullptr && (view->isBusy() || m_type->isBusy() || m_footer->isBusy() || m_fetchPage->isBusy()));
}

void DataPanel::refresh()
{
    if (const std::string path = m_context.experimentPath(); std::exchange(m_experiment, path) != path) {
        m_shownIsSettled = false;
        for (BufferView*& view : m_views)
            delete std::exchange(view, nullptr);
        m_chosenView.reset();
    }
    if (m_buffers.buffers().empty()) {
        showEmptyState();
        return;
    }
    if (m_pages->count() == 1)
        m_pages->addWidget(makeContent());
    const BufferData& buffer = m_type->viewOf(chooseBuffer());
    m_view = m_chosenView && suits(*m_chosenView, buffer) ? *m_chosenView : naturalViewOf(buffer);
    listBuffers();
    m_stale->setVisible(buffer.stale);
    setBackgroundColour(m_footer, buffer.stale ? Colour::WarningBackground : Colour::Window);

    m_tabs->setTabs(tabsFor(buffer), int(m_view));

    BufferView& current = viewOf(m_view);
    m_awaitsData = !canShowNow(m_view, buffer);
    for (int i = 0; i < viewCount; ++i) {
        if (!suits(View(i), buffer))
            delete std::exchange(m_views[i], nullptr);
        else if (m_views[i] != nullptr && (i == int(m_view) ? !m_awaitsData : canShowNow(View(i), buffer)))
            m_views[i]->setBuffer(buffer);
    }
    m_pages->setCurrentIndex(1);
    if (m_awaitsData)
        return awaitData(buffer);
    m_fetchPage->cancel();
    m_presented = buffer.name;
    m_viewPages->setCurrentWidget(&current);
    setTabOrder(current.putInTabOrderAfter(m_save), m_stale);
    updateFooter();
}

void DataPanel::awaitData(const BufferData& buffer)
{
    // After a rerun the old picture stays for a moment, so that Live does not flicker.
    if (m_presented != buffer.name || m_viewPages->currentWidget() != m_views[int(m_view)])
        m_viewPages->setCurrentWidget(m_fetchPage);
    m_footer->describe(buffer, {tr("Output"), buffer.output, true}, {});
    if (isVisible())
        m_fetchPage->fetch(buffer, m_view == View::Diff);
    else
        m_fetchPage->cancel();
}

void DataPanel::showEvent(QShowEvent* /*event*/)
{
    if (m_awaitsData)
        refresh();
}

void DataPanel::showEmptyState()
{
    const ReportPointer prepared = m_context.prepared();
    if (m_context.experimentPath().empty())
        m_empty->setContent("table", tr("No data yet"), tr("Open a kernel or an example, then press Run (F5)."));
    else if (!prepared || (!prepared->plan && !hasErrors(prepared->diagnostics)))
        m_empty->setContent("table", tr("No data yet"),
                            tr("Buffers appear here once the kernel builds. Press Run (F5)."));
    else if (!prepared->plan)
        m_empty->setContent("warning", tr("The experiment has a mistake"),
                            tr("Fix what Problems lists, and its buffers appear here."));
    else if (prepared->plan->steps.empty())
        m_empty->setContent("table", tr("No steps"),
                            tr("Add a step under Launch, and its kernel's data appears here."));
    else
        m_empty->setContent("table", tr("No buffers"),
                            tr("Give the kernel a global pointer, and its data appears here."));
    m_pages->setCurrentIndex(0);
}

const BufferData& DataPanel::chooseBuffer()
{
    const BufferData* buffer = m_shownIsSettled ? m_buffers.find(m_shown) : nullptr;
    if (buffer == nullptr) {
        buffer = m_buffers.mostTelling();
        m_shownIsSettled = buffer->changed;
    }
    m_shown = buffer->name;
    return *buffer;
}

/// Changes entries in place, so that a list which the user has open survives a rerun.
void DataPanel::listBuffers()
{
    const QSignalBlocker blocker(m_bufferChoice);
    int row = 0;
    for (const BufferData& buffer : m_buffers.buffers()) {
        const QString name = QString::fromStdString(buffer.name);
        if (row == m_bufferChoice->count())
            m_bufferChoice->addItem({});
        const bool failed = buffer.passes == false;
        const bool passed = buffer.passes == true && !buffer.stale;
        const QString state = failed           ? tr("Fails a check")
                              : passed         ? tr("Passes its checks")
                              : buffer.changed ? tr("Changed by the run")
                                               : tr("As declared");
        m_bufferChoice->setItemText(row, name + "   " + buffer.describeType());
        m_bufferChoice->setItemData(row, name);
        if (m_bufferChoice->itemData(row, Qt::ToolTipRole) != state) {
            m_bufferChoice->setItemData(row, state, Qt::ToolTipRole);
            m_bufferChoice->setItemIcon(row, failed           ? icon("error")
                                             : passed         ? icon("success")
                                             : buffer.changed ? icon("edit", Colour::Warning)
                                                              : icon("table", Colour::Muted));
        }
        if (buffer.name == m_shown && m_bufferChoice->currentIndex() != row)
            m_bufferChoice->setCurrentIndex(row);
        ++row;
    }
    while (m_bufferChoice->count() > row)
        m_bufferChoice->removeItem(row);
}

BufferView& DataPanel::viewOf(View view)
{
    BufferView*& made = m_views[int(view)];
    if (made == nullptr) {
        made = makeView(view, m_context, m_buffers);
        m_viewPages->addWidget(made);
        connect(made, &BufferView::choiceChanged, this, &DataPanel::updateFooter);
        connect(made, &BufferView::originAsked, this, [this](std::uint64_t index, std::optional<std::size_t> column) {
            const std::optional<std::uint64_t> declared = m_type->declaredIndexOf(index);
            emit originAsked(m_shown, declared.value_or(index), declared ? std::nullopt : column);
        });
        connect(made, &BufferView::said, m_footer, &DataFooter::say);
        connect(made, &BufferView::elementActivated, this, &DataPanel::openTableAt, Qt::QueuedConnection);
    }
    return *made;
}

void DataPanel::updateFooter()
{
    const BufferView& view = viewOf(m_view);
    if (const BufferData* buffer = m_buffers.find(m_shown); buffer && !m_awaitsData)
        m_footer->describe(m_type->viewOf(*buffer), view.sides().back(), view.columns());
}

} // namespace clyde
