// The code of fmt and toml++, for a runner that must not need their shared libraries. Neither comes as an archive.

#include <fmt/format.h>

#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
