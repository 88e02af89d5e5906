// What stands in for an instruction of the GPU, or for a service of its device library.
#pragma once

#include <cstring>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>

namespace simulator {

// A call passes its arguments in one buffer, each in whole words and with small integers widened. The result replaces
// them. So one function serves an intrinsic of any type, and no calling convention has to match.
constexpr size_t slot_size(size_t bytes) { return (bytes + 7) / 8 * 8; }

struct Model {
    void (*call)(void *function, char *buffer);
    void *function;
    // The lanes of a wavefront run it together.
    bool meets;
};

// By the name of a function, or of an intrinsic with or without its types.
inline std::map<std::string, Model, std::less<>> models;

template <class T> T take(const char *&slots) {
    T value;
    std::memcpy(&value, slots, sizeof value);
    slots += slot_size(sizeof value);
    return value;
}

template <class R, class... A> void add_model(const std::string &name, R (*function)(A...), bool meets) {
    auto call = [](void *erased, char *buffer) {
        [[maybe_unused]] const char *slots = buffer;
        std::tuple<A...> arguments{take<A>(slots)...};
        if constexpr (std::is_void_v<R>) {
            std::apply(reinterpret_cast<R (*)(A...)>(erased), arguments);
        } else {
            R result = std::apply(reinterpret_cast<R (*)(A...)>(erased), arguments);
            std::memcpy(buffer, &result, sizeof result);
        }
    };
    models[name] = {call, reinterpret_cast<void *>(function), meets};
}

void alone(const std::string &name, auto function) { add_model(name, +function, false); }
void in_step(const std::string &name, auto function) { add_model(name, +function, true); }

void model_arithmetic();
void model_control();
void model_lanes();
void model_matrices();
void model_services();

} // namespace simulator
