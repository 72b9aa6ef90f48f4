#pragma once

#include "base/result.h"

#include <QTest>

#include <functional>
#include <memory>

namespace clyde::test {

using TestFactory = std::function<std::unique_ptr<QObject>()>;

bool registerTest(const char* file, TestFactory factory);

/// Points settings, caches and data folders at a scratch folder. Call before the application object exists.
void isolateEnvironment();

/// Runs the test file that the first argument names, or all of them. Further arguments go to Qt Test.
int runTests(QStringList arguments);

/// The value of `result`. An error ends the test program and is shown.
template <typename T>
T valueOf(Result<T> result)
{
    if (!result)
        qFatal("unexpected error: %s", result.error().message.c_str());
    return std::move(*result);
}

} // namespace clyde::test

/// Makes a Qt Test class runnable under the name of its file.
#define CLYDE_TEST(Class)                                                                                              \
    static const bool Class##Registered = clyde::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

/// Fails, showing all of `text`, unless it holds `part`.
#define CLYDE_VERIFY_CONTAINS(text, part)                                                                              \
    QVERIFY2(std::string(text).find(part) != std::string::npos, std::string(text).c_str())
