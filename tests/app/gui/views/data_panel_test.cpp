#include "core/data/arrays.h"
#include "data/cell_text.h"
#include "gui/theme/theme.h"
#include "gui/views/buffer_table.h"
#include "gui/views/chart.h"
#include "gui/views/data_panel.h"
#include "gui/views/image_canvas.h"
#include "gui/views/type_choice.h"
#include "scripted_context.h"
#include "support/paths.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSpinBox>
#include <QToolButton>

#include <cmath>

using namespace clyde;
using namespace clyde::test;

class DataPanelTest : public QObject {
    Q_OBJECT

    using View = DataPanel::View;

    std::unique_ptr<ScriptedContext> m_context;
    std::unique_ptr<DataPanel> m_panel;

    /// The visible widget with this object name or accessible name, or else any visible one of its class.
    template <typename Widget>
    Widget& shown(const QString& name = {}) const
    {
        for (Widget* widget : m_panel->findChildren<Widget*>())
            if (widget->isVisible() &&
                (name.isEmpty() || widget->objectName() == name || widget->accessibleName() == name))
                return *widget;
        qFatal("no visible widget '%s'", qPrintable(name));
    }

    void settle() const
    {
        int quiet = 0;
        QVERIFY(QTest::qWaitFor([&] { return (quiet = m_panel->isBusy() ? 0 : quiet + 1) > 3; }, 120000));
    }

    BufferTable& table() const { return shown<BufferTable>(); }
    QModelIndex cell(int row, int column) const { return table().model()->index(row, column); }
    QString label(const QString& name) const { return shown<QLabel>(name).text(); }

    void type(const QString& text) const
    {
        QTest::keyClick(&table(), Qt::Key_Return);
        auto* editor = table().findChild<QLineEdit*>();
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
        settle();
    }

    QRgb colourAt(double x, double y) const
    {
        auto& canvas = shown<ImageCanvas>();
        return canvas.grab().toImage().pixel((canvas.toWidget({x, y}) * canvas.devicePixelRatio()).toPoint());
    }

private slots:
    void initTestCase() { Theme::instance().install(); }

    void init()
    {
        m_context = std::make_unique<ScriptedContext>();
        m_panel = std::make_unique<DataPanel>(*m_context);
        m_panel->resize(620, 300);
        m_panel->show();
    }

    void cleanup() { m_panel.reset(); }

    void showsInputsThenTheBufferThatChanged()
    {
        const Array x = arrayOf("float", {1, 2, 3});
        m_context->prepare({{"x", x}, {"y", x}, {"z", x}});
        QCOMPARE(m_panel->currentBuffer(), "x");
        const QAbstractItemModelTester tester(table().model());
        QCOMPARE(table().model()->columnCount(), 1);
        settle();
        QCOMPARE(label("bufferStatistics"), "Input:  min 1   max 3   mean 2   NaN 0");

        m_context->finishRun({{"x", x}, {"y", x, arrayOf("float", {1, 0.1, NAN})}, {"z", x}});
        QCOMPARE(m_panel->currentBuffer(), "y");
        QCOMPARE(cell(1, 1).data(), "0.1");
        QCOMPARE(cell(1, 1).data(Qt::ToolTipRole), "Changed from 2");
        QVERIFY(!cell(0, 1).data(BufferTableModel::MarkedRole).toBool());
        QCOMPARE(label("bufferStatistics"), "Output:  min 0.1   max 1   mean 0.55   NaN 1");
        QVERIFY(!cell(0, 1).flags().testFlag(Qt::ItemIsEditable));
    }

    void editsTheExperimentAndUndoes()
    {
        m_context->finishRun({{"x", arrayOf("float", {1, 2, 3}), arrayOf("float", {2, 4, 6})}});
        table().setCurrentIndex(cell(1, 0));
        type("oops");
        QVERIFY(label("bufferMessage").contains("'oops' is not a number"));
        QVERIFY(!m_context->isStale());
        type("7.5");
        CLYDE_VERIFY_CONTAINS(m_context->experimentText(), "7.5");
        QCOMPARE(cell(1, 0).data(), "7.5");
        QCOMPARE(shown<QToolButton>("staleMark").text(), "Stale");
        QTest::keyClick(&table(), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(cell(1, 0).data(), "2");
        QVERIFY(!m_panel->findChild<QToolButton*>("staleMark")->isVisible());
    }

    void typingSurvivesRuns()
    {
        const Array x = arrayOf("int2", {1, 2});
        m_context->prepare({{"x", x}});
        table().setCurrentIndex(cell(0, 1));
        QTest::keyClick(&table(), Qt::Key_4);
        for (int run = 0; run < 2; ++run) {
            m_context->finishRun({{"x", x, x}});
            QCOMPARE(table().indexWidget(cell(0, 2))->property("text"), "4");
        }
        QVERIFY(!m_context->isStale());
    }

    void copiesAndPastesInHexToo()
    {
        m_context->prepare({{"x", {typeNamed("float2"), {3}}}});
        table().setCurrentIndex(cell(1, 0));
        QApplication::clipboard()->setText("1\t2\n3\t-4\n");
        QTest::keyClick(&table(), Qt::Key_V, Qt::ControlModifier);
        table().selectAll();
        QTest::keyClick(&table(), Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "0\t0\n1\t2\n3\t-4");
        shown<QToolButton>("Hex").click();
        QCOMPARE(cell(1, 0).data(), "0x3f800000");
        table().paste("0x40000000");
        shown<QToolButton>("Hex").click();
        QCOMPARE(cell(2, 1).data(), "2");
    }

    void reachesEveryRowOfAHugeBuffer()
    {
        const Array x{typeNamed("char"), {300'000'000}, {}, {}, {{123'456'789, 0, 5}, {299'999'999, 0, 9}}};
        m_context->finishRun({{"x", x}});
        const QAbstractItemModelTester tester(table().model());
        QTest::keyClicks(&shown<QLineEdit>("Go to index"), "123456789\r");
        QCOMPARE(table().currentIndex().data(), "5");
        const std::uint64_t top = table().topElement();
        m_context->finishRun({{"x", x}});
        settle();
        QCOMPARE(table().topElement(), top);

        auto& bar = shown<QScrollBar>("Position in the buffer");
        bar.setValue(bar.value() + 8000);
        QCOMPARE(table().topElement(), top + 8000);
        QCOMPARE(table().currentElement(), 123'456'789U);
        QTest::keyClick(&table(), Qt::Key_End, Qt::ControlModifier);
        QCOMPARE(table().currentIndex().data(), "9");
        table().selectAll();
        QTest::keyClick(&table(), Qt::Key_C, Qt::ControlModifier);
        QVERIFY(label("bufferMessage").contains("too much to copy"));
    }

    void showsFieldsAndTheirLayout()
    {
        m_context->finishRun({{"x", randomArray("Body", {100}, 0, 9), randomArray("Body", {100}, 0, 9, 2)}});
        QCOMPARE(table().model()->headerData(3, Qt::Horizontal), "pos.x output");
        shown<QComboBox>("Field or component").setCurrentText("id");
        QCOMPARE(table().model()->columnCount(), 2);
        settle();
        QVERIFY(label("bufferStatistics").startsWith("Output id:  min 0   max 9"));
        m_panel->showView(View::Layout);
        QCOMPARE(label("layoutSummary"), "Body: 48 bytes, aligned to 16, with 31 bytes of padding");
        m_panel->showView(View::Scatter);
        settle();
        QVERIFY(shown<Chart>().range(Qt::Vertical).high > 8);
    }

    void picturesKeepTheirZoomAndShowALoneNan()
    {
        const Array zeros{typeNamed("float"), {2, 3000, 3000}};
        const Array out = withEdits(
            zeros, std::vector<CellEdit>{{1501 * 3000 + 1501, 0, NAN}, {9'000'000 + 1500 * 3000 + 1500, 0, 4}});
        m_context->finishRun({{"x", zeros, out}});
        QCOMPARE(m_panel->currentView(), View::Image);
        settle();
        QCOMPARE(colourAt(1501, 1501), nanColour);
        QCOMPARE(colourAt(100, 100), coloursOf(ColourMap::Viridis).front());

        shown<ImageCanvas>().zoom(200);
        shown<QSpinBox>("Slice").setValue(1);
        const double scale = shown<ImageCanvas>().camera().scale;
        m_context->finishRun({{"x", zeros, out}});
        settle();
        QCOMPARE(shown<ImageCanvas>().camera().scale, scale);
        QCOMPARE(colourAt(1500.5, 1500.5), coloursOf(ColourMap::Viridis).back());
        QTest::keyClick(&shown<ImageCanvas>(), Qt::Key_Return);
        settle();
        QCOMPARE(table().currentIndex().data(), "4");
    }

    void plotsKeepSpikesAndTheirZoom()
    {
        const Array x{typeNamed("float"), {10'000'000}, {}, {}, {{7'654'321, 0, 50}}};
        m_context->finishRun({{"x", x}});
        m_panel->showView(View::Plot);
        settle();
        QVERIFY(shown<Chart>().series()[0].y.contains(50));
        shown<Chart>().zoom(1e6);
        m_context->finishRun({{"x", x}});
        settle();
        QVERIFY(shown<Chart>().series()[0].x.contains(5'000'000) && shown<Chart>().series()[0].x.size() < 20);

        m_panel->showView(View::Histogram);
        settle();
        QCOMPARE(shown<Chart>().series()[0].y.front(), 9'999'999);
        QCOMPARE(shown<Chart>().series()[0].y.back(), 1);
    }

    void aChartIsDrawnAnewForItsSize()
    {
        m_context->finishRun({{"x", {typeNamed("float"), {100'000}}}});
        m_panel->showView(View::Plot);
        settle();
        const qsizetype points = shown<Chart>().series()[0].x.size();
        m_panel->resize(1240, 300);
        QTRY_VERIFY(shown<Chart>().series()[0].x.size() > points * 3 / 2);
    }

    void keysPanALogarithmicAxis()
    {
        Chart chart(Qt::Horizontal);
        chart.resize(400, 300);
        chart.setAxis(Qt::Horizontal, {}, true);
        chart.setRange(Qt::Horizontal, {1, 1e8});
        chart.show();
        QVERIFY(QTest::qWaitForWindowExposed(&chart));
        QTest::keyClick(chart.focusProxy(), Qt::Key_Left);
        QCOMPARE(qRound(std::log10(chart.range(Qt::Horizontal).low)), -1);
        QCOMPARE(qRound(std::log10(chart.range(Qt::Horizontal).high)), 7);
    }

    void aLargeRemotePictureOpensAsATable()
    {
        struct Distant : ByteSource {
            Bytes memory = valueOf(Bytes::allocate(32 << 20, Bytes::Sharing::Private));
            std::atomic<std::uint64_t> mostAsked = 0;

            std::span<std::byte> span() const override { return memory.span(); }
            bool has(std::uint64_t, std::uint64_t size) const override { return size <= mostAsked; }
            bool isCutOff() const override { return false; }
            Result<> fetch(std::uint64_t, std::uint64_t size, const FetchWatcher&) override
            {
                mostAsked = std::max(mostAsked.load(), size);
                return {};
            }
        };
        const auto distant = std::make_shared<Distant>();
        const Array zeros{typeNamed("float"), {4096, 2048}};
        Report report = *ScriptedContext::reportOf({{"x", zeros, zeros}}, true);
        report.run->buffers[0].after = Array{zeros.type, zeros.shape, Bytes::of(distant)};
        m_context->finishRun(std::make_shared<const Report>(report));
        settle();
        QCOMPARE(m_panel->currentView(), View::Table);
        QVERIFY(distant->mostAsked < 1 << 20);
        m_panel->showView(View::Histogram);
        QTRY_COMPARE(distant->mostAsked.load(), 32U << 20);
    }

    void jumpsFromMismatchToMismatch()
    {
        const Array right = randomArray("int", {500, 400}, 0, 9);
        const Array wrong = withEdits(right, std::vector<CellEdit>{{70'200, 0, 20}, {199'999, 0, 20}});
        m_context->finishRun({{"x", right, wrong}});
        m_context->finishRun({{"x", right, wrong, right}});
        m_panel->showView(View::Diff);
        settle();
        QVERIFY(label("diffSummary").startsWith("2 of 200,000 elements differ"));
        QCOMPARE(colourAt(200.5, 175.5), mismatchColour);
        QVERIFY(shown<ImageCanvas>().width() > 0.9 * m_panel->width());
        shown<QToolButton>("Table").click();
        QCOMPARE(table().currentElement(), 70'200U);
        shown<QToolButton>("Next").click();
        settle();
        QCOMPARE(table().currentElement(), 199'999U);
        shown<QComboBox>("Compare the output with").setCurrentText("Previous run");
        settle();
        QCOMPARE(label("diffSummary"), "No mismatch in 200,000 elements");
    }

    void aDiffNamesEveryChannelThatDiffers()
    {
        const Array right = randomArray("uchar4", {20, 30}, 1, 1);
        m_context->finishRun({{"x", right, withEdits(right, std::vector<CellEdit>{{31, 1, 7}, {64, 3, 9}}), right}});
        m_panel->showView(View::Diff);
        settle();
        QVERIFY(label("diffSummary").startsWith("2 of 600 elements differ in y, w"));
        QCOMPARE(colourAt(4.5, 2.5), mismatchColour);
        shown<QToolButton>("Next").click();
        settle();
        QCOMPARE(label("bufferMessage"), "x[2, 4] = (1, 1, 1, 9), expected (1, 1, 1, 1)");
    }

    void viewsTheSameBytesAsAnotherType()
    {
        m_context->finishRun({{"x", arrayOf("float", {1, 2, 3}), arrayOf("float", {-2, 2, 3})}});
        auto& choice = shown<TypeChoice>();
        choice.choose(vectorType(Scalar::UInt));
        settle();
        QCOMPARE(cell(0, 0).data(), "1065353216");
        QCOMPARE(cell(0, 1).data(), "3221225472");
        QVERIFY(!cell(0, 0).flags().testFlag(Qt::ItemIsEditable));
        choice.choose(vectorType(Scalar::UChar));
        settle();
        QCOMPARE(table().elements().elementCount(), 12U);
        QCOMPARE(choice.declaredIndexOf(9), 2U);
        choice.choose(vectorType(Scalar::Float, 4));
        settle();
        QCOMPARE(label("bufferMessage"), "Not shown: its 12 bytes are fewer than one float4");
        QCOMPARE(cell(0, 1).data(), "-2");
    }

    void everyViewTakesAnyBufferAfterAnyOther()
    {
        const std::vector<Array> arrays{
            arrayOf("double", {-1e308, 1e308}),         arrayOf("half2", {NAN, INFINITY}),
            randomArray("Body", {3, 2}, 0, 1),          randomArray("uchar", {6, 5, 3}, 0, 255),
            randomArray("uchar", {6, 5, 7}, 0, 255),    arrayOf("bool", {1}),
            randomArray("ulong16", {7}, 0, UINT64_MAX), randomArray("uint", {1, 100000}, 0, 1)};
        for (const Array& array : arrays) {
            m_context->finishRun({{"x", array, array}});
            for (const View view :
                 {View::Plot, View::Image, View::Histogram, View::Scatter, View::Diff, View::Layout, View::Table}) {
                m_panel->showView(view);
                settle();
                QVERIFY(!m_panel->grab().isNull());
            }
            QCOMPARE(table().elements().elementCount(), array.count());
        }
    }

    void savesTheOutput()
    {
        const ScratchFolder folder;
        m_context->finishRun({{"x", arrayOf("int2", {1, 2}), arrayOf("int2", {3, 4})}});
        m_panel->save(QString::fromStdString(folder.path("x.csv")), true);
        settle();
        QCOMPARE(folder.read("x.csv"), "x,y\n3,4\n");
        m_panel->save(QString::fromStdString(folder.path("x.png")), true);
        settle();
        QVERIFY(label("bufferMessage").contains("[height, width]"));
    }
};

CLYDE_TEST(DataPanelTest)
#include "data_panel_test.moc"
