#pragma once

#include <QApplication>
#include <QElapsedTimer>
#include <QThread>
#include <QTimer>

#include <ctime>

namespace clyde::test {

inline double processorMs()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

/// Times each event that the GUI thread handles, since input waits for no more than one.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread() || m_inEvent)
            return QApplication::notify(receiver, event);
        QElapsedTimer clock;
        clock.start();
        const double processorStart = processorMs();
        m_inEvent = true;
        const bool handled = QApplication::notify(receiver, event);
        m_inEvent = false;
        longestMs = std::max(longestMs, double(clock.nsecsElapsed()) / 1e6);
        longestProcessorMs = std::max(longestProcessorMs, processorMs() - processorStart);
        return handled;
    }

    double longestMs = 0;
    double longestProcessorMs = 0;

private:
    bool m_inEvent = false;
};

inline void runUntil(const std::function<bool()>& done, int pollMs = 1)
{
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        if (done())
            loop.quit();
    });
    poll.start(pollMs);
    loop.exec();
}

} // namespace clyde::test
