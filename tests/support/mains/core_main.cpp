#include "support/test.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    clyde::test::isolateEnvironment();
    const QCoreApplication application(argc, argv);
    return clyde::test::runTests(QCoreApplication::arguments());
}
