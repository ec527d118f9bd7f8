#include <iostream>
#include <vector>

#include <creel/executor.hpp>

int main() {
  creel::Executor pool({.name = "demo",
                        .core_size = 2,
                        .max_size = 4,
                        .queue = creel::Queue::bounded(100),
                        .on_saturation = creel::Saturation::block});

  std::vector<creel::Future<long>> squares(1000);
  for (long n = 0; auto& square : squares) square = pool.submit([i = ++n] { return i * i; });

  long sum = 0;
  for (auto& square : squares) sum += square.get();
  std::cout << "sum of squares: " << sum << '\n' << pool.stats() << '\n';
}
