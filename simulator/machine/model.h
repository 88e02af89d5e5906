// What stands in for an instruction of the GPU, or for a service of its device library.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>

namespace simulator {

// A call passes its arguments in one buffer, each in whole words and with small integers widened. The result replaces
// them. So one function serves an intrinsic of any type, and no calling convention has to match.
constexpr size_t slot_size(size_t bytes) { return (bytes + 7) / 8 * 8; }

struct Lane;

// What a wavefront does after a meeting.
enum class Then { goes_on, gives_way, waits_for_block, waits_for_grid };

struct Model {
    // The lanes of a wavefront meet here. They may then do something together, which gets the wavefront's first lane.
    bool meets = false;
    void (*operation)(Lane *wave, uint64_t active) = nullptr;
    Then then = Then::goes_on;
    // Each lane does this alone, after any meeting.
    void (*call)(char *buffer) = nullptr;
};

// By the name of a function, or of an intrinsic with or without its types.
inline std::map<std::string, Model, std::less<>> models;

template <class T> T take(const char *&slots) {
    T value;
    std::memcpy(&value, slots, sizeof value);
    slots += slot_size(sizeof value);
    return value;
}

template <class Function, class... A> auto apply_to([[maybe_unused]] const char *slots) {
    return std::apply(Function{}, std::tuple<A...>{take<A>(slots)...});
}

template <class Function, class R, class... A> void call_with(char *buffer) {
    if constexpr (std::is_void_v<R>) {
        apply_to<Function, A...>(buffer);
    } else {
        R result = apply_to<Function, A...>(buffer);
        std::memcpy(buffer, &result, sizeof result);
    }
}

template <class Function, class R, class... A> void add_model(const std::string &name, R (*)(A...)) {
    models[name].call = call_with<Function, R, A...>;
}

inline void meeting(const std::string &name, Then then = Then::goes_on) {
    models[name].meets = true, models[name].then = then;
}

// A model is a lambda that captures nothing, or a function that is a template's argument.
template <class Function> void alone(const std::string &name, Function model) { add_model<Function>(name, +model); }

template <auto function> struct Calling {
    auto operator()(auto... arguments) const { return function(arguments...); }
};
template <auto function> void alone(const std::string &name) { add_model<Calling<function>>(name, function); }

void model_arithmetic();
void model_control();
void model_lanes();
void model_matrices();
void model_services();

} // namespace simulator
