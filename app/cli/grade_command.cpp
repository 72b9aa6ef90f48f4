#include "cli/commands.h"

namespace clyde {

Action gradeCommand(Syntax&, Options&)
{
    return [] { return 2; };
}

} // namespace clyde
