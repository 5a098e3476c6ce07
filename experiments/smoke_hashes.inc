// Written by `ddma smoke --record`. The number goes up whenever a recorded hash changes.
constexpr int kArithmetic = 1;
constexpr const char* kRecordedHashes = R"(
)";
