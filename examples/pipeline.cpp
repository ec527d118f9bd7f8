// A pipeline of coroutines: each document is fetched on an I/O pool and indexed on a CPU pool. No thread
// waits for another, and one document that fails does not spoil the rest.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <iostream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <creel/creel.hpp>

namespace {

using namespace std::chrono_literals;

// Stands for a blocking call to another service.
std::string fetch(int id) {
  creel::this_task::sleep_for(2ms);
  if (id == 13) throw std::runtime_error("document 13 is missing");
  std::string text;
  for (int i = 0; i < id; ++i) text += "warp and weft ";
  return text;
}

std::ptrdiff_t count_words(const std::string& text) {
  std::istringstream words(text);
  return std::distance(std::istream_iterator<std::string>(words), {});
}

creel::Future<std::ptrdiff_t> index_one(creel::Executor& io, creel::Executor& cpu, int id) {
  co_await creel::resume_on(cpu);
  try {
    const std::string text = co_await io.submit([id] { return fetch(id); });
    co_return count_words(text);  // Back on the CPU pool.
  } catch (const std::runtime_error& error) {
    std::cout << "skipped: " << error.what() << '\n';
    co_return 0;
  }
}

creel::Future<std::ptrdiff_t> index_all(creel::Executor& io, creel::Executor& cpu, int documents) {
  std::vector<creel::Future<std::ptrdiff_t>> counts;
  for (int id = 1; id <= documents; ++id) counts.push_back(index_one(io, cpu, id));

  const std::vector<std::ptrdiff_t> words = co_await creel::when_all(std::move(counts));
  co_return std::ranges::fold_left(words, std::ptrdiff_t{0}, std::plus());
}

}  // namespace

int main() {
  creel::Executor io({.name = "io", .core_size = 8});
  creel::Executor cpu({.name = "cpu"});

  index_all(io, cpu, 100)
      .then(io, [](std::ptrdiff_t words) { std::cout << "words: " << words << '\n'; })
      .get();
}
