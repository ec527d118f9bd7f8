#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include <creel/executor.hpp>

#include "oracle/step.hpp"

namespace creel::oracle {

/// creel's side: plays the steps on an Executor.
class Subject {
 public:
  /// Returns the call's outcome. A New needs every task of the last pool to have ended.
  [[nodiscard]] std::string play(const Step& step);

  /// The stats and the fates as they are now, worded as Oracle.java words them.
  [[nodiscard]] std::string view() const;
  [[nodiscard]] Stats stats() const { return pool_->stats(); }
  [[nodiscard]] std::vector<Fate> fates() const;

 private:
  struct Held {
    void run();

    std::promise<bool> throws_when_released;
    std::atomic<Fate> fate{Fate::queued};
  };

  std::string apply(const New& step);
  std::string apply(Submit step);
  std::string apply(Release step);
  std::string apply(Resize step);
  std::string apply(Shutdown step);
  std::string apply(ShutdownNow step);

  std::deque<Held> tasks_;
  /// The numbers of the tasks that were destroyed unrun in this step, in that order.
  std::string unrun_;
  std::unique_ptr<Executor> pool_;
};

}  // namespace creel::oracle
