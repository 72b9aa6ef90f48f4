#include "cli/commands.h"

namespace clyde {

Action captureCommand(Syntax&, Options&)
{
    return [] { return 2; };
}

} // namespace clyde
