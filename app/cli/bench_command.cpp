#include "cli/commands.h"

namespace clyde {

Action benchCommand(Syntax&, Options&)
{
    return [] { return 2; };
}

} // namespace clyde
