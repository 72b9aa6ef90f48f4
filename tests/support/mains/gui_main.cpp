#include "support/test.h"

#include <QApplication>

int main(int argc, char** argv)
{
    clyde::test::isolateEnvironment();
    const QApplication application(argc, argv);
    return clyde::test::runTests(QCoreApplication::arguments());
}
