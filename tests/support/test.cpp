#include "support/test.h"

#include "support/paths.h"

#include <QFileInfo>
#include <QTemporaryDir>

#include <map>

namespace clyde::test {
namespace {

std::map<QString, TestFactory>& registeredTests()
{
    static std::map<QString, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, TestFactory factory)
{
    return registeredTests().emplace(QFileInfo(file).baseName(), std::move(factory)).second;
}

void isolateEnvironment()
{
    static const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
        qputenv(name, home.filePath(name).toUtf8());
    // PoCL's own cache is kept between test runs, since code generation dominates their time.
    qputenv("POCL_CACHE_DIR", buildPath("tests/pocl-cache").c_str());
    qputenv("CLYDE_PYTHON", "/usr/bin/python3"); // the one that Debian's NumPy is for
    qputenv("RC_PARAMS", "seed=20261231 max_success=200");
    qputenv("QTEST_FUNCTION_TIMEOUT", "850000"); // just under CTest's, so that a hang is named
    qputenv("QTEST_DISABLE_STACK_DUMP", "1");
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
}

int runTests(QStringList arguments)
{
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !registeredTests().contains(wanted))
        qFatal("no test file is named %s", qPrintable(wanted));
    int failures = 0;
    for (const auto& [name, make] : registeredTests())
        if (wanted.isEmpty() || name == wanted)
            failures += QTest::qExec(make().get(), arguments);
    return failures == 0 ? 0 : 1;
}

} // namespace clyde::test
