// Works the real window at random while its helper processes are killed, and checks after each action that nothing
// was lost or misreported. CLYDE_SOAK_SEED gives another sequence.

#include "base/text.h"
#include "gui/shell/device_selection.h"
#include "support/drivers.h"
#include "support/processes.h"
#include "support/window/workbench.h"

#include <QAction>

#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <regex>
#include <set>

using namespace clyde;

namespace {

constexpr int actionCount = 5000;
constexpr int actionsBetweenRests = 250;

std::string kernelWith(std::string_view ending)
{
    return fmt::format("kernel void scale(global const volatile float* x, global float* y, float gain)\n"
                       "{{\n    size_t i = get_global_id(0);\n    y[i] = gain * x[i]{};\n}}\n// ",
                       ending);
}

std::optional<double> numberAfter(const std::string& text, const char* pattern)
{
    std::smatch match;
    return std::regex_search(text, match, std::regex(pattern)) ? std::optional(std::stod(match[1])) : std::nullopt;
}

std::vector<int> helperProcesses()
{
    std::vector<int> helpers = test::childrenNamed(getpid(), "clyde-runner");
    for (const char* name : {"clyde-language", "python3"})
        std::ranges::copy(test::childrenNamed(getpid(), name), std::back_inserter(helpers));
    return helpers;
}

std::size_t heapInUse()
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/// A user who edits one kernel, and remembers what its text should be.
class RandomUser {
public:
    RandomUser(test::Workbench& window, const test::ScratchFolder& folder, unsigned seed)
        : m_window(window), m_folder(folder), m_random(seed), m_text(folder.read("scale.cl")), m_earlierTexts{m_text}
    {
    }

    const char* act()
    {
        const std::vector<std::tuple<const char*, int, std::function<void()>>> actions{
            {"edit", 8, [this] { write(kernelWith(fmt::format(" + {}", pick(4)))); }},
            {"break", 2, [this] { write(kernelWith(" + oops")); }},
            {"make endless", 1, [this] { write(kernelWith(" + 0; while (x[0] > 0) {}")); }},
            {"make crash", 1, [this] { write(kernelWith(" + 0; y[i - (1L << 40)] = 1")); }},
            {"type", 4, [this] { typeInComment(); }},
            {"undo", 4, [this] { travel(&Document::undo); }},
            {"redo", 2, [this] { travel(&Document::redo); }},
            {"set gain", 6, [this] { setGain(); }},
            {"run", 14, [this] { m_window.press(Qt::Key_F5); }},
            {"build", 3, [this] { m_window.press(Qt::CTRL | Qt::Key_B); }},
            {"check", 2, [this] { m_window.press(Qt::Key_F7); }},
            {"trace", 2, [this] { m_window.press(Qt::CTRL | Qt::Key_T); }},
            {"step", 3, [this] { m_window.press(Qt::Key_F10); }},
            {"end trace", 2, [this] { m_window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_T); }},
            {"bench", 1, [this] { m_window.findChild<QAction*>("bench")->trigger(); }},
            {"tune", 1, [this] { m_window.findChild<QAction*>("tune")->trigger(); }},
            {"profile", 2, [this] { m_window.press(Qt::SHIFT | Qt::Key_F7); }},
            {"use a script or not", 1, [this] { toggleScript(); }},
            {"find references", 1, [this] { m_window.press(Qt::SHIFT | Qt::Key_F12); }},
            {"split", 1, [this] { m_window.editors().toggleSplit(); }},
            {"folder tree", 1, [this] { m_window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_E); }},
            {"stop", 3, [this] { m_window.press(Qt::SHIFT | Qt::Key_F5); }},
            {"live", 1, [this] { m_window.press(Qt::CTRL | Qt::Key_F5); }},
            {"next tab", 4, [this] { m_window.editors().showNeighbourTab(1); }},
            {"switch device", 2, [this] { switchDevice(); }},
            {"close and reopen", 1, [this] { closeAndReopen(); }},
            {"kill a helper", 2, [this] { killHelper(); }},
            {"wait", 25, [this] { QTest::qWait(pick(40)); }},
        };
        std::vector<int> weights;
        weights.reserve(actions.size());
        for (const auto& action : actions)
            weights.push_back(std::get<1>(action));
        const auto& [name, weight, perform] =
            actions[std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(m_random)];
        perform();
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return name;
    }

    bool hasKeptText() { return kernel().text() == m_text; }

    /// Nothing if no result is shown as fresh; else whether it is what the present text computes.
    std::optional<bool> isFreshResultRight()
    {
        const WorkbenchContext& context = m_window.context();
        if (context.isStale() || !context.lastRun() || context.lastRun()->status != Status::Ok)
            return std::nullopt;
        const std::optional<double> bias = numberAfter(m_text, R"(x\[i\] \+ (\d);)");
        const double gain = *numberAfter(context.experimentText(), R"(gain = ([\d.]+))");
        return bias && m_window.valuesOf("y") ==
                           std::vector{gain + *bias, 2 * gain + *bias, 3 * gain + *bias, 4 * gain + *bias};
    }

    /// Whatever came before, a good kernel must run.
    Status rest()
    {
        if (QAction* live = m_window.findChild<QAction*>("live"); live->isChecked())
            live->trigger();
        m_window.context().stop();
        write(kernelWith(" + 1"));
        m_window.context().build();
        m_window.settle();
        return m_window.run();
    }

private:
    int pick(std::size_t count) { return static_cast<int>(m_random() % count); }
    Document& kernel() { return *m_window.editors().find(m_folder.path("scale.cl")); }

    void expect(const std::string& text) { m_earlierTexts.insert(m_text = text); }

    void write(const std::string& text)
    {
        kernel().replaceText(text);
        expect(text);
    }

    void typeInComment()
    {
        kernel().editor()->select({m_text.size(), m_text.size()});
        QTest::keyClick(kernel().editor(), '1');
        expect(m_text + '1');
    }

    void travel(void (Document::*step)())
    {
        (kernel().*step)();
        if (m_earlierTexts.contains(kernel().text()))
            m_text = kernel().text();
    }

    void setGain()
    {
        WorkbenchContext& context = m_window.context();
        context.editExperiment(std::regex_replace(context.experimentText(), std::regex(R"(gain = [\d.]+)"),
                                                  fmt::format("gain = {}.0", pick(8))));
    }

    /// The script gives the same values as the list that it replaces.
    void toggleScript()
    {
        WorkbenchContext& context = m_window.context();
        const std::string text = context.experimentText();
        const std::string listed = replaceAll(text, "script = true", "values = [1, 2, 3, 4]");
        context.editExperiment(listed != text ? listed : replaceAll(text, "values = [1, 2, 3, 4]", "script = true"));
    }

    void switchDevice()
    {
        const std::vector<DeviceInfo> devices = m_window.devices().list().devices;
        if (!devices.empty())
            m_window.devices().choose(devices[pick(devices.size())].id);
    }

    void closeAndReopen()
    {
        EditorArea& editors = m_window.editors();
        editors.saveAll();
        for (Document* document : editors.documents())
            editors.closeDocument(document);
        QTest::qWait(pick(10));
        editors.openForUser(m_folder.path("scale.cl"));
    }

    void killHelper()
    {
        if (const std::vector<int> helpers = helperProcesses(); !helpers.empty())
            kill(helpers[pick(helpers.size())], SIGKILL);
    }

    test::Workbench& m_window;
    const test::ScratchFolder& m_folder;
    std::mt19937 m_random;
    std::string m_text;
    std::set<std::string> m_earlierTexts;
};

} // namespace

class SoakTest : public QObject {
    Q_OBJECT

private slots:
    void survivesRandomUse()
    {
        qputenv("OCL_ICD_VENDORS", test::driverRegistry({"pocl", "simulator"}).toUtf8());
        test::Workbench::resetUser();
        const test::ScratchFolder folder;
        test::writeScale(folder);
        folder.write("scale.clyde.toml", "script = 'ramp.py'\n" + folder.read("scale.clyde.toml"));
        folder.write("ramp.py", "import numpy\ndef inputs(params):\n    return {'x': numpy.arange(1, 5)}\n");
        auto window = std::make_unique<test::Workbench>(std::vector{folder.write("scale.cl", kernelWith(" + 1"))});
        window->settle();
        RandomUser user(*window, folder, qEnvironmentVariableIntValue("CLYDE_SOAK_SEED"));

        int freshResults = 0;
        std::vector<std::size_t> heaps;
        for (int number = 1; number <= actionCount; ++number) {
            const std::string action = fmt::format("action {}: {}", number, user.act());
            QVERIFY2(user.hasKeptText(), action.c_str());
            if (number % actionsBetweenRests == 0) {
                QVERIFY2(user.rest() == Status::Ok, action.c_str());
                QVERIFY2(user.isFreshResultRight().has_value(), action.c_str());
                QVERIFY2(helperProcesses().size() <= 12, action.c_str());
                heaps.push_back(heapInUse());
            }
            const std::optional<bool> isRight = user.isFreshResultRight();
            QVERIFY2(isRight.value_or(true), action.c_str());
            freshResults += isRight.has_value() ? 1 : 0;
        }
        const double growth = (double(heaps.back()) - double(heaps[heaps.size() / 4])) / (1 << 20);
        qInfo("%d fresh results checked; the heap grew by %.1f MiB after the first quarter", freshResults, growth);
        QVERIFY(growth < 16);

        window.reset();
        test::waitUntil([] { return helperProcesses().empty(); }, "the helpers to end");
    }
};

CLYDE_TEST(SoakTest)
#include "soak_test.moc"
