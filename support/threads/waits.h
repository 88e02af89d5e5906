// This header lets the lanes of one wavefront wait for each other. NVIDIA's GPUs need none of this.
#ifndef GPUPORT_WAITS_H
#define GPUPORT_WAITS_H

#include "lanes.h"

#ifdef __HIP_DEVICE_COMPILE__

namespace gpuport {
namespace waits {

// Every way out of a scope passes its destructor, and no compiler may copy a barrier. So the lanes meet there.
struct Scope {
    GPUPORT_DEVICE ~Scope() { sync_lanes(); }
    GPUPORT_DEVICE explicit operator bool() const { return false; }
};

struct Turns {
    unsigned long long left = __builtin_amdgcn_ballot_w64(true);
    GPUPORT_DEVICE bool is_mine() const { return unsigned(__builtin_ctzll(left)) == __lane_id(); }
};

struct Attempts {
    bool is_waiting = true;
    int looks = 0;
    GPUPORT_DEVICE bool are_left() const { return __builtin_amdgcn_ballot_w64(is_waiting); }
    GPUPORT_DEVICE bool start() {
        bool was_waiting = is_waiting;
        is_waiting = false, looks = 0;
        return was_waiting;
    }
    GPUPORT_DEVICE bool may_look_again() { return !(is_waiting = ++looks > 2); }
};

} // namespace waits
} // namespace gpuport

// The lanes finish the statement after this, whichever way they take through it, before any of them goes on.
#define GPUPORT_CONVERGE \
    if (::gpuport::waits::Scope gpuport_scope{}) { \
    } else

// The lanes run the block after this one at a time.
#define GPUPORT_IN_TURN \
    for (::gpuport::waits::Turns gpuport_turns; gpuport_turns.left; gpuport_turns.left &= gpuport_turns.left - 1) \
    GPUPORT_CONVERGE if (gpuport_turns.is_mine())

// In the block after this, a lane that gives up a loop lets the others go on, and then runs the block again. Such a
// loop has its test in GPUPORT_FOR_NOW, and GPUPORT_TRY_LATER after it.
#define GPUPORT_UNTIL_DONE \
    for (::gpuport::waits::Attempts gpuport_attempts; gpuport_attempts.are_left();) \
    GPUPORT_CONVERGE if (gpuport_attempts.start())
#define GPUPORT_FOR_NOW(...) ((__VA_ARGS__) && gpuport_attempts.may_look_again())
#define GPUPORT_TRY_LATER \
    if (gpuport_attempts.is_waiting) continue

#else

#define GPUPORT_CONVERGE
#define GPUPORT_IN_TURN
#define GPUPORT_UNTIL_DONE
#define GPUPORT_FOR_NOW(...) (__VA_ARGS__)
#define GPUPORT_TRY_LATER

#endif

#endif
