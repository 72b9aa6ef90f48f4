#pragma once

namespace clyde {

class Engine;
class NoticeBar;

/// Has `bar` say when one command waits behind another on `engine`, and offer to stop that other.
void tellOfWaits(Engine& engine, NoticeBar& bar);

} // namespace clyde
