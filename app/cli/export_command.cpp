#include "cli/commands.h"

namespace clyde {

Action exportCommand(Syntax&, Options&)
{
    return [] { return 2; };
}

} // namespace clyde
