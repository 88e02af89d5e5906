// Runs the wavefronts and lanes of one block.
#pragma once

#include "current.h"

namespace simulator {

class Block {
  public:
    // Runs all of a block whose lanes never meet.
    void run_in_turn(uint64_t index);

    void start(uint64_t index);
    // Runs until the block ends, waits for the grid or has polled for a while.
    void take_turn();
    bool is_done() const;
    bool all_wait(Then state) const;
    void release();

    // How many of the grid's barriers it has reached.
    uint64_t arrivals = 0;

  private:
    struct Wave {
        Lane *lanes;
        uint64_t ready, waiting;
        Then state;
        bool is_done() const { return !(ready | waiting); }
        uint64_t earliest_lanes() const;
        void run();
    };

    void prepare(uint64_t index);

    Extent id{};
    std::vector<Lane> lanes{1};
    std::vector<Wave> waves;
    char *shared = map_lazily(shared_window);
};

} // namespace simulator
