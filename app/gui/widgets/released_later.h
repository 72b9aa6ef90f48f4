#pragma once

#include "gui/models/background_job.h"

#include <QCoreApplication>
#include <QThread>

namespace clyde {

/// The same data, but never freed on the GUI thread, whichever of its holders is the last.
template <typename Large>
std::shared_ptr<const Large> releasedLater(std::shared_ptr<const Large> data)
{
    const Large* address = data.get();
    if (!address)
        return nullptr;
    return {address, [held = std::move(data)](const Large*) mutable {
                if (qApp && QThread::currentThread() == qApp->thread())
                    releaseInBackground(std::move(held));
                held.reset();
            }};
}

} // namespace clyde
