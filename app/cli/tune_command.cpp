#include "cli/commands.h"

namespace clyde {

Action tuneCommand(Syntax&, Options&)
{
    return [] { return 2; };
}

} // namespace clyde
